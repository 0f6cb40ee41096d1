import { each, formatter, type Tools } from "./tool.ts";

const ruff = { values: "--config --output-format", filters: "--select", lenient: "-e -w --fix-only --add-noqa" };

export const PYTHON: Tools = {
  ...each(["pytest", "py.test"], {
    family: "test",
    runner: "pytest",
    values: "-n -p -r -W --tb --maxfail --cov --cov-report --timeout --durations --junitxml --color --rootdir",
    settings: "-c --config-file",
    narrows: "-o --override-ini",
    filters: "--ignore --ignore-glob --picked -k -m --lf --last-failed --deselect --sw --stepwise --testmon",
    dry: "-V --co --collect-only --collectonly --fixtures --markers --setup-plan --setup-only",
    lenient: "-f --looponfail --suppress-no-test-exit-code --suppress-tests-failed-exit-code",
  }),
  ...each(["unittest", "unittest discover"], {
    family: "test",
    runner: "unittest",
    narrows: "-s -p --start-directory --pattern",
    filters: "-k",
  }),
  ...each(["manage.py test", "django-admin test", "nose2", "hatch test"], { family: "test", filters: "-k --tag -p" }),
  ...each(["tox", "tox run", "nox"], {
    family: "test",
    narrows: "-e -f -m -s --session --sessions -t",
    filters: "-k",
    dry: "-l -a --listenvs --notest --showconfig --install-only",
  }),
  ...each(["tox list", "tox config", "ruff rule", "ruff clean", "ruff config", "ruff version"], { family: "other" }),
  ...each(["ruff", "ruff check"], {
    family: "lint",
    runner: "ruff check",
    ...ruff,
    dry: "--show-files --show-settings",
  }),
  ...each(["ruff format", "black", "isort"], formatter("--check --check-only")),
  ...each(["flake8", "pylint", "pyflakes", "pycodestyle", "bandit"], { family: "lint", filters: "--select" }),
  "pre-commit run": { family: "lint", everything: "--all-files -a", operands: "filter" },
  ...each(["mypy", "pyright", "basedpyright", "ty check", "pyre check", "pyrefly check"], {
    family: "typecheck",
    values: "--config-file --python-version",
    narrows: "-p -m --project",
    lenient: "-w",
  }),
  ...each(["python -m build", "uv build", "poetry build", "hatch build", "pdm build", "maturin build"], {
    family: "build",
  }),
  ...each(["twine upload", "uv publish", "poetry publish", "hatch publish", "pdm publish"], { family: "release" }),
};
