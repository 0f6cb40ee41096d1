import { each, formatter, type Tools } from "./tool.ts";

const values = "-c --configuration -v --verbosity -l --logger -o --output -r --runtime --collect";

export const DOTNET: Tools = {
  "dotnet test": { family: "test", values, narrows: "-f --framework", filters: "--filter", dry: "-t --list-tests" },
  "dotnet watch test": { family: "test", runner: "dotnet test", neverPasses: true },
  // `dotnet publish` only writes a folder.
  ...each(["dotnet build", "dotnet publish", "dotnet pack", "dotnet msbuild", "msbuild"], { family: "build", values }),
  "dotnet format": formatter("--verify-no-changes"),
  "dotnet nuget push": { family: "release" },
};
