"""Names and values in each language: what a change breaks, and what it leaves standing."""


def test_python(project):
    before = """
        import os
        NET_DAYS = 30
        GRACE_DAYS: int = 5
        DEBUG_MODE = False
        CACHE_TTL = 5 * 60
        POOL_SIZE = int(os.environ.get("POOL_SIZE", 8))
        URL = os.environ["DATABASE_URL"]
        parser.add_argument("--no-cache")
        parser.add_argument("--page-size", default=25)

        class Queue:
            def push(self, item): ...
            def drain(self): ...

        def retry_limit(attempts, backoff_base=2): ...
        def load_terms(): ...
        def send_invoice(): ...
    """
    after = '''
        import os
        NET_DAYS = 45
        GRACE_DAYS: int = 5
        DEBUG_MODE = True
        CACHE_TTL = 10 * 60
        POOL_SIZE = int(os.environ.get("POOL_SIZE", 16))
        parser.add_argument("--page-size", default=50)

        class Queue:
            """It had load_terms once."""
            def drain(self): ...

        class Stack:
            def push(self, item): ...

        def retry_limit(attempts): ...  # load_terms is no more
    '''
    moved = {
        "src/mail.py": "def send_invoice(): ...\n",
        "CHANGELOG.md": "Removed load_terms.\n",
        "tests/test_terms.py": 'def test_gone():\n    assert "load_terms" not in dir(terms)\n',
    }
    claims = {
        "`NET_DAYS` is 30": "NET_DAYS value 45",
        "`GRACE_DAYS` is 5": None,
        "`DEBUG_MODE` defaults to `False`": "DEBUG_MODE value true",
        "`CACHE_TTL` is 5 minutes": "CACHE_TTL value 600",
        "`POOL_SIZE` sizes the pool (default: `8`)": "POOL_SIZE value 16",
        "`--page-size` defaults to 25": "--page-size value 50",
        "The service reads `DATABASE_URL`": "DATABASE_URL gone",
        "Pass `--no-cache` for a clean run": "--no-cache gone",
        "Jobs enter by `Queue.push`": "Queue.push gone",
        "Jobs leave by `Queue.drain()`": None,
        "Call `retry_limit(attempts, backoff_base)` first": "retry_limit(backoff_base) gone",
        "Terms come from `load_terms()`": "load_terms() gone",
        "Mail leaves through `send_invoice()`": None,
        "The sender is `terms.py::send_invoice`": "send_invoice moved src/mail.py",
    }
    project.expect({"src/terms.py": before}, {"src/terms.py": after, **moved}, claims)


def test_javascript_and_typescript(project):
    before = {
        "src/cart.ts": """
            export const MAX_ITEMS: number = 20;
            export interface CartLine { sku: string }
            export const useCart = () => load();
            export class Basket {
              addItem(sku: string): void {
              }
            }
        """,
        "lib/poll.js": "const pollMs = process.env.POLL_MS ?? 500;\nfunction startPolling() {}\n"
        "function endPolling() {}\n",
    }
    after = {
        "src/cart.ts": """
            export const MAX_ITEMS: number = 50;
            export interface CartLine { sku: string }
            /* useCart went with the old store */
            export class Basket {
            }
        """,
        "lib/poll.js": "const pollMs = process.env.POLL_MS ?? 900;\n// startPolling\nconst endPolling = () => {};\n",
    }
    claims = {
        "`MAX_ITEMS` is 20": "MAX_ITEMS value 50",
        "A row is a `CartLine`": None,
        "Components get the cart from `useCart`": "useCart gone",
        "Goods enter by `Basket.addItem()`": "Basket.addItem() gone",
        "`POLL_MS` defaults to 500": "POLL_MS value 900",
        "The page calls `startPolling()` on load": "startPolling() gone",
        "Logging out calls `endPolling()`": None,
    }
    project.expect(before, after, claims)


def test_go(project):
    before = """
        package queue

        const (
        \tMaxWorkers = 4
        \tDialTimeout = 30 * time.Second
        )

        var verbose = flag.Bool("dry-run", false, "print only")

        type Broker struct {
        \tRetryCount int
        }

        func (b *Broker) Publish(topic string) error { return nil }
        func NewBroker() *Broker { return nil }
    """
    after = """
        package queue

        const (
        \tMaxWorkers = 12
        \tDialTimeout = 45 * time.Second
        )

        // RetryCount and Publish went to the client.
        type Broker struct{}

        func NewBroker() *Broker { return nil }
    """
    claims = {
        "`MaxWorkers` is 4": "MaxWorkers value 12",
        "`DialTimeout` is 30 seconds": "DialTimeout value 45",
        "Preview a run by `--dry-run`": "--dry-run gone",
        "Attempts are counted in `RetryCount`": "RetryCount gone",
        "Events leave by `Broker.Publish`": "Broker.Publish gone",
        "Make one with `queue.NewBroker()`": None,
    }
    project.expect({"queue/broker.go": before}, {"queue/broker.go": after}, claims)


def test_rust(project):
    before = """
        pub const CHUNK_SIZE: usize = 4_096;
        static IDLE_LIMIT: Duration = Duration::from_secs(90);
        pub enum Mode {
            ReadOnly,
            ReadWrite,
        }
        pub struct Args {
            #[arg(long)]
            pub keep_going: bool,
        }
        impl<'a> Parser<'a> {
            pub fn next_token(&mut self) -> Token<'a> { todo!() }
            pub fn peek_token(&self) -> Token<'a> { todo!() }
        }
    """
    after = """
        pub const CHUNK_SIZE: usize = 8_192;
        static IDLE_LIMIT: Duration = Duration::from_secs(15);
        pub enum Mode {
            ReadWrite,
        }
        impl<'a> Parser<'a> {
            /// Replaces next_token.
            pub fn peek_token(&self) -> Token<'a> { todo!() }
        }
        #[cfg(test)]
        mod tests {
            fn help() { assert!(!text.contains("--keep-going")); }
        }
    """
    claims = {
        "`CHUNK_SIZE` is 4096": "CHUNK_SIZE value 8192",
        "`IDLE_LIMIT` is 90 seconds": "IDLE_LIMIT value 15",
        "Replicas open in `Mode::ReadOnly`": "Mode.ReadOnly gone",
        "Errors are collected under `--keep-going`": "--keep-going gone",
        "The lexer advances by `Parser::next_token()`": "Parser.next_token() gone",
        "Lookahead is `Parser::peek_token()`": None,
    }
    project.expect({"src/lib.rs": before}, {"src/lib.rs": after}, claims)


def test_java(project):
    before = """
        public class OrderService {
            private static final int MAX_RETRIES = 3;
            public static final String QUEUE_NAME = "orders";
            public Order placeOrder(Cart cart) { return null; }
            List<Order> findOpen(String owner) {
                return null;
            }
            public void cancelOrder(long id) {}
        }
    """
    after = """
        public class OrderService {
            private static final int MAX_RETRIES = 7;
            public static final String QUEUE_NAME = "sales";
            /** Was placeOrder. */
            public void cancelOrder(long id) {}
        }
    """
    claims = {
        "`MAX_RETRIES` is 3": "MAX_RETRIES value 7",
        '`QUEUE_NAME` is "orders"': "QUEUE_NAME value sales",
        "Checkout calls `OrderService#placeOrder`": "OrderService.placeOrder gone",
        "The dashboard lists by `findOpen()`": "findOpen() gone",
        "Support can call `cancelOrder()`": None,
    }
    project.expect({"src/OrderService.java": before}, {"src/OrderService.java": after}, claims)


def test_shell(project):
    before = """
        KEEP_DAYS=7
        PORT="${APP_PORT:-8080}"
        rotate_logs() {
          :
        }
        function warm_cache {
          :
        }
        case "$1" in
          -s|--skip-tests) shift ;;
        esac
    """
    after = """
        KEEP_DAYS=14
        PORT="${APP_PORT:-9090}"
        # rotate_logs is cron's job
        warm_cache() { :; }
    """
    claims = {
        "`KEEP_DAYS` is 7": "KEEP_DAYS value 14",
        "`APP_PORT` defaults to 8080": "APP_PORT value 9090",
        "Disk space is kept free by `rotate_logs`": "rotate_logs gone",
        "A deploy ends with `warm_cache`": None,
        "A hotfix can take `--skip-tests`": "--skip-tests gone",
    }
    project.expect({"deploy.sh": before}, {"deploy.sh": after}, claims)


def test_another_language_is_read_as_plain_text(project):
    before = "BATCH_SIZE = 100\ndef charge_card(amount)\nend\ndef refund_card(amount)\nend\n"
    after = "BATCH_SIZE = 250\n# charge_card\ndef refund_card(amount)\nend\n"
    claims = {
        "`BATCH_SIZE` is 100": "BATCH_SIZE value 250",
        "Payments go through `charge_card`": "charge_card gone",
        "Money comes back by `refund_card`": None,
    }
    project.expect({"lib/pay.rb": before}, {"lib/pay.rb": after}, claims)


def test_settings_in_toml_yaml_and_json(project):
    before = {
        "pyproject.toml": "[tool.ruff]\nline-length = 100\n[tool.pytest.ini_options]\ntimeout = 30\n",
        "config/app.yaml": "server:\n  max_connections: 200\n  read_only: false\nlegacy_mode: true\n",
        "tsconfig.json": '{\n  // a comment\n  "compilerOptions": {"noImplicitAny": true, "target": "es2020",}\n}',
    }
    after = {
        "pyproject.toml": "[tool.ruff]\nline-length = 120\n[tool.pytest.ini_options]\ntimeout = 60\n",
        "config/app.yaml": "server: {read_only: false, max_connections: 500}\n",
        "tsconfig.json": '{"compilerOptions": {"noImplicitAny": false, "target": "es2020"}}',
    }
    claims = {
        "The line length is 100": "tool.ruff.line-length value 120",
        "Tests have a 30-second timeout (in `pyproject.toml`)": "tool.pytest.ini_options.timeout value 60",
        "`server.max_connections` is 200": "server.max_connections value 500",
        "`read_only` is false": None,
        "Imports are switched on by `legacy_mode`": "legacy_mode gone",
        "The compiler has `noImplicitAny: true`": "noImplicitAny value false",
    }
    project.expect(before, after, claims)
