import { randomBytes } from "node:crypto";
import { BaseChannel } from "@langchain/langgraph";

/**
 * Names each superstep `<history>-<count>`. LangGraph's own task ids and step numbers change when a checkpoint is
 * replayed, and thread ids get reused. This value is saved with the state, so a replay counts the same steps again.
 */
export class StepCounter extends BaseChannel<string, string, string> {
  readonly lc_graph_name = "StepCounter";
  private value: string;

  constructor(value = "") {
    super();
    this.value = value;
  }

  fromCheckpoint(saved?: string): this {
    return new StepCounter(saved ?? `${randomBytes(8).toString("hex")}-0`) as this;
  }

  /** Called once a superstep. Writes are ignored, so one run's output can be another's input. */
  update(): boolean {
    const [history, count] = this.value.split("-");
    this.value = `${history}-${Number(count) + 1}`;
    return true;
  }

  get(): string {
    return this.value;
  }

  checkpoint(): string {
    return this.value;
  }

  /** Lets a graph's state, input and output schemas each declare it. */
  override equals(other: BaseChannel): boolean {
    return other.lc_graph_name === this.lc_graph_name;
  }
}
