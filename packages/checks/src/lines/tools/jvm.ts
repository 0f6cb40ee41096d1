import type { TaskRunner } from "./task-runner.ts";
import { each, type Tools } from "./tool.ts";

export const JVM: Tools = {
  ...each(["javac", "kotlinc"], { family: "build", dry: "-version" }),
  ktlint: { family: "lint", fixes: "-F --format" },
  "lein test": { family: "test" },
};

const maven: TaskRunner = {
  name: "mvn",
  several: true,
  values: "-P -T -s --settings",
  narrows: "-pl --projects -f --file -rf --resume-from -N --non-recursive",
  filters: "-Dtest -Dit.test -Dgroups -DexcludedGroups -DskipITs",
  dry: "-v",
  lenient: "-fn --fail-never -Dmaven.test.failure.ignore -DtestFailureIgnore",
  skipsTests: "-DskipTests -Dmaven.test.skip -Dmaven.test.skip.exec",
  targets: {
    test: "test verify integration-test surefire:test",
    build: "compile test-compile package install",
    lint: "checkstyle:check spotless:check pmd:check spotbugs:check",
    release: "deploy release:perform",
  },
};

const gradle: TaskRunner = {
  name: "gradle",
  several: true,
  values: "--console --max-workers --warning-mode --configuration --dependency --task --args",
  dirs: "-p --project-dir",
  filters: "--tests",
  dry: "-m -v --test-dry-run",
  lenient: "-t --continuous",
  skips: "-x --exclude-task",
  projectSeparator: ":",
  targets: {
    test: "check",
    build: "assemble assembleDebug assembleRelease classes testClasses jar bootJar",
    lint: "ktlintCheck spotlessCheck detekt checkstyleMain",
  },
};

export const JVM_RUNNERS: Record<string, TaskRunner> = {
  mvn: maven,
  mvnw: maven,
  gradle,
  gradlew: gradle,
  sbt: {
    several: true,
    projectSeparator: "/",
    targets: { build: "package assembly", lint: "scalafmtCheck scalafmtCheckAll" },
  },
};
