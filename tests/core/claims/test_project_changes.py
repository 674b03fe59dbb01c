"""What projects really change: versions, paths, commands and libraries. None of the products is in a word list."""

import pytest

from strata.core.claims import ClaimIndex


def cases(text):
    return [tuple(line.split(" | ")) for line in text.strip().splitlines()]


def rivals(a, b):
    return ClaimIndex([("old", a)]).rivals(b)


@pytest.mark.parametrize(
    ("a", "b"),
    cases("""
Node 18 is required | Node 22 is required
Node 18 is required | We require Node 22
Node 18 or later is required | Node 22 or later is required
The project requires Node 18 | The project requires Node 22 or later
Zig 0.11 is used in CI | Zig 0.13 is used in CI
Deno 1.4 is the minimum version | Deno 2.1 is the minimum version
Build output goes to `build/` | Build output goes to `dist/`
Build output goes to build/ | Build output goes to dist/
The compiled files are in build/ | The compiled files are in dist/
Bundles are written to `build/` | Bundles are written to `dist/`
The output directory is `build/` | The output directory is `dist/`
`build/` holds the compiled output | `dist/` holds the compiled output
Write artifacts to `build/` | Write artifacts to `dist/`
Keep fixtures in `tests/data/` | Keep fixtures in `testdata/`
Use moment for dates | Use dayjs for dates
Dates are handled with moment | Dates are handled with dayjs
We parse dates with moment | We parse dates with dayjs
Format dates with `moment` | Format dates with `dayjs`
We use moment to format dates | We use dayjs to format dates
The date library is moment | The date library is dayjs
Type checking with MyPy is enforced | Type checking with Pyright is enforced
Check types with mypy | Check types with pyright
All external commands go through `shell::run()` | All external commands go through `shell::Cmd`
Run `make test` before committing | Run `just test` before committing
Run the tests with `make test` | Run the tests with `uv run pytest -q`
Lint: `make lint` or `ruff check .` | Lint: `just lint` or `ruff check .`
Type check: `just typecheck` | Type check: `uv run pyright`
`read_file(path)` - Read raw file content | `read_content(path)` - Read raw file content
Billing came under the control of Platform | Billing came under the control of Finance
Set `max_workers = 4` in the config | Set `max_workers = 16` in the config
"""),
)
def test_a_changed_value_is_a_rival(a, b):
    assert rivals(a, b)
    assert rivals(b, a)


@pytest.mark.parametrize(
    ("a", "b"),
    cases("""
Node 18 is supported | Node 22 is supported
Node 18 is not required | Node 22 is not required
Step 3 is required | Step 4 is required
Node 18 is required for the docs | Node 22 is required for the server
Output goes to `build/` | Output goes to `build`
Never commit `build/` | Never commit `dist/`
`build/` is ignored by Git | `dist/` is ignored by Git
Run `make lint` before committing | Run `make test` before committing
Never run `npm install` | Never run `yarn install`
Example: `tool add x` | Example: `tool drop x`
See `docs/a.md` for more | See `docs/b.md` for more
`CartClient` - Cart contents | `OrderClient` - Order placement
`tasks set --status=open` - Start work | `tasks set --status=done` - Complete task
Update `a.lock` after a release | Update `b.lock` after a release
Check `logs/` when a job hangs | Check `spool/` when a job hangs
Add `*.tmp` to the exclusions | Add `*.bak` to the exclusions
There is a leak in `reader.c` | There is a leak in `writer.c`
The crash was observed in `worker.py` | The crash was observed in `cron.py`
Themes may be written in Less | Themes may be written in Stylus
The SDK works with Deno | The SDK works with Bun
The gateway checks the status of Billing | The gateway checks the status of Search
The owner of Billing is Dana in Europe | The owner of Billing is Raj in Asia
Billing was not built by Dana | Billing was not built by Raj
The cache is used by Billing | The cache is used by Search
The timeout of Billing is 60 seconds | The timeout of Billing is one minute
"""),
)
def test_what_can_hold_together_is_left_alone(a, b):
    assert rivals(a, b) == rivals(b, a) == []


def test_the_reason_quotes_code_as_it_was_typed():
    (rival,) = rivals("Run the tests with `make test`", "Run the tests with `uv run pytest -q`")
    assert rival.why == 'another value: "make test" against "uv run pytest -q"'
