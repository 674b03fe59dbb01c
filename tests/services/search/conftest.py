import sqlite3

import pytest

from strata.core.model.entry import Entry
from strata.core.storage import fulltext
from strata.core.storage.searching import SearchTables

# ID | topics | claim | body, for a fictional parcel service.
PARCELS = """
DEF-LATE-48 | delivery | A parcel is late 48 hours after its promised day | Weekends count, public holidays do not.
DEF-LATE-24 | delivery | A parcel is late 24 hours after its promised day |
DEF-OVERSIZE | pricing | A parcel over 120 cm on its longest side is oversize |
DEF-ZONE | pricing | A zone is a group of postcodes with one tariff |
DEC-POSTGRES | database | Shipments are stored in Postgres 15 | Chosen over MongoDB for transactions.
DEC-KAFKA | events | Scan events travel over Kafka | One partition for each depot keeps their order.
DEC-OIDC | security | Drivers sign in through OpenID Connect | Authentication is delegated to the employer.
DEC-LABEL-ZPL | labels | Labels are rendered as ZPL, not PDF | Thermal printers rasterise PDF slowly.
DEC-CENTS | pricing | Prices are integers in euro cents |
DEC-PYTHON | tooling | The dispatcher runs on Python 3.11 |
DEC-SOLVER | routing | The route solver is written in C++ |
DEC-HANDHELD | scanners | The handheld app is written in C# |
FIN-GEOCODE | routing | Geocoding takes 40% of the time to plan a route |
FIN-LOCKER | delivery | Lockers halve the number of failed deliveries |
FIN-BATTERY | scanners | Scanner batteries last five hours below freezing |
OBS-MONDAY | delivery | Monday has twice the parcels of any other day |
OBS-DUPLICATE | events | The Leeds depot sends duplicate scan events |
HYP-TIMEOUT | database | Tracking timeouts come from a missing index | Seen in the slow query log.
ASM-GROWTH | capacity | Volume grows by a fifth each year |
ASM-CUSTOMS | customs | Customs declarations are needed only outside the EU |
QUE-DRONES | delivery | Should islands be served by drone? |
NEG-REDIS | tracking | Caching tracking pages in Redis served stale statuses | Invalidation lagged behind scans.
NEG-POLLING | carriers | Polling the carrier API every minute hits its rate limit | Use webhooks.
RSK-CARRIER | carriers | One carrier moves 70% of all parcels |
RSK-ADDRESS | security, privacy | Recipient addresses appear in debug logs |
CNV-UTC | tooling | Timestamps are stored in UTC |
CNV-MIGRATION | database | Every schema migration must be reversible |
CNV-RETRY | carriers | Carrier calls go through retry_with_backoff | The limit is maxRetryCount in the config.
CTX-TEAM | team | Four engineers share the pager |
CTX-CAFE | depots | The Orléans depot is behind the café |
PRO-DEPLOY | deployment | Deploy by tagging a release on main | Never on a Friday.
PRO-ROLLBACK | deployment | Roll back by redeploying the previous tag |
PRO-REFUND | refunds | Refund postage when a parcel is late | Support may refund up to 50 euros without approval.
PRO-LOST | refunds | A parcel with no scan for ten days is declared lost |
COM-SLA | tracking | Tracking pages answer within 300 ms |
COM-ERASE | privacy | Signatures are erased after 90 days |
DEF-KO | | 배송이 지연되면 고객에게 돈을 환불한다 |
DEF-JA | | 荷物は倉庫でバーコードをスキャンしてから車に積む |
DEF-ZH | | 超重包裹需要支付附加费和税 |
DEF-RU | | Посылки хранятся на складе семь дней |
"""


class SmallIndex(SearchTables):
    """The least that search asks of an index, on a real FTS5 table."""

    def __init__(self, entries):
        self.db = sqlite3.connect(":memory:")
        self.db.execute("PRAGMA trusted_schema=OFF")
        self.db.execute("CREATE TABLE entries(n INTEGER PRIMARY KEY, key TEXT)")
        fulltext.create(self.db)
        self.entries = {}
        self.add(entries)

    @property
    def size(self):
        return len(self.entries)

    def by_rowid(self, rowids):
        return {rowid: self.entries[rowid] for rowid in rowids}

    def add(self, entries):
        rows = [(self.db.execute("INSERT INTO entries(key) VALUES (?)", (e.key,)).lastrowid, e) for e in entries]
        self.entries.update(rows)
        fulltext.add(self.db, [(n, fulltext.words_of(entry)) for n, entry in rows])

    def remove(self, entries):
        rows = [(rowid, entry) for rowid, entry in self.entries.items() if entry in entries]
        fulltext.remove(self.db, rows)
        for rowid, _ in rows:
            self.db.execute("DELETE FROM entries WHERE n = ?", (rowid,))
            del self.entries[rowid]


def parcel_entries():
    rows = ([cell.strip() for cell in line.split("|")] for line in PARCELS.strip().splitlines())
    return [
        Entry(name, f"{name}.md", claim, "finding", body=body, topics=tuple(filter(None, topics.split(", "))))
        for name, topics, claim, body in rows
    ]


@pytest.fixture
def index_of():
    """Makes an index of entries, or of bare claims, which get the keys e0, e1 and so on."""
    made = []

    def make(*items):
        entries = [Entry(f"E{n}", "", i, "finding") if isinstance(i, str) else i for n, i in enumerate(items)]
        made.append(SmallIndex(entries))
        return made[-1]

    yield make
    for index in made:
        index.db.close()


@pytest.fixture
def parcels(index_of):
    return index_of(*parcel_entries())
