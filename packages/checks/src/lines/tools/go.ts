import { each, type Tool, type Tools } from "./tool.ts";

const go = {
  values: "-tags -o -p -count -timeout -parallel -coverprofile -covermode -coverpkg -ldflags -mod --format",
  dirs: "-C",
  everything: "./...",
};
const test: Tool = {
  ...go,
  family: "test",
  filters: "-run --run -skip --skip -short -test.run",
  dry: "-list -c -n -count=0",
};

export const GO: Tools = {
  "go test": test,
  gotestsum: test,
  "go build": { ...go, family: "build", dry: "-n" },
  "go vet": { ...go, family: "lint", dry: "-n" },
  staticcheck: { ...go, family: "lint" },
  "golangci-lint run": { family: "lint", values: "--timeout -c", filters: "--new", lenient: "--issues-exit-code" },
  "go fmt": { family: "other", formats: true },
  // These exit with 0 even when they list files.
  ...each(["gofmt", "goimports", "gofumpt"], { family: "other", fixes: "-w" }),
  "goreleaser release": { family: "release", dry: "--snapshot" },
};
