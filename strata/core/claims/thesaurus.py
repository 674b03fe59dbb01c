"""Which words mean the same, which are opposites, and which are alternatives of one sort."""

from __future__ import annotations

from strata.core.claims.tokens import listed, stems
from strata.core.text.english.synonyms import SAME, grouped
from strata.core.text.terms import stem

# The stemmer would confuse these with other words.
UNSTEMMED = {word: word for word in listed("production staging ios news windows pandas rails")} | {
    "prod": "production",
    "k8s": "kubernet",
    "plus": "plus",
    "added": "add",
    "adding": "add",
}
UNSTEMMED |= {
    form: word
    for word in listed("experiment customer container engineer positive locale authority emergency")
    for form in (word, word + "s")
}


def _groups(text: str) -> dict[str, str]:
    return grouped(text, lambda word: UNSTEMMED.get(word) or stem(word))


SYNONYMS = _groups(SAME)
# Each of these is the denial of another word: "disabled" is "not enabled".
OPPOSITES = {
    stem(word): SYNONYMS.get(stem(base), stem(base))
    for word, base in (
        pair.split(":")
        for pair in listed("""disable:enable forbid:allow prohibit:allow ban:allow disallow:allow
            optional:require avoid:use
        unsupported:support unsafe:safe unstable:stable unavailable:available unencrypted:encrypt unused:use
        unnecessary:require insecure:secure incompatible:compatible impossible:possible immutable:mutable
        unreliable:reliable unsigned:sign unlimited:max inactive:active unreachable:reachable exclude:include
        unauthenticated:authenticate uncompressed:compress untested:test lack:have unable:able""")
    )
}

# Words that one wording has and another does without, by family. Two claims clash if each has one of the same
# family that the other lacks: "backups run in Dublin" is not "backups are kept in Dublin".
LIGHT_VERBS = _groups(
    """keep store retain retention hold save persist live reside sit locate situate, run execute listen serve operate,
    host, take last, write implement, build"""
)
LIGHT_NOUNS = _groups("size, length duration period, number count amount, version, level, interval frequency, date")
EMPTY_WORDS = stems(
    """use utilize utilise have get become set configure happen occur consider deem treat regard remain stay equal
    perform do value current setting decide agree"""
)

# Alternatives: one in place of another is a change of value, even in small letters.
_ALTERNATIVES = """weekday: monday tuesday wednesday thursday friday saturday sunday weekday weekend,
    month: january february march april june july august september october november december,
    color: red green blue yellow black white orange purple gray, severity: debug warning verbose,
    truth: true false, access: public private, timing: synchronous asynchronous, drive: manual automatic,
    indent: tab space, direction: ascending descending, case: uppercase lowercase camelcase snake_case,
    branch: master trunk main, daytime: morning afternoon night, zone: utc gmt cet est pst kst jst,
    database: postgres mysql mariadb sqlite mongo dynamodb cassandra oracle mssql cockroachdb redis memcached valkey,
    broker: kafka rabbitmq sqs nats pulsar activemq, cloud: aws gcp azure heroku vercel netlify digitalocean hetzner,
    ci: jenkins travis circleci githubactions gitlabci buildkite teamcity,
    proxy: nginx apache caddy haproxy traefik envoy, payments: stripe adyen braintree paypal, styling: tailwind sass,
    scheduler: airflow dagster luigi, tasks: celery sidekiq rq, cdn: cloudflare cloudfront akamai,
    code: python java javascript typescript rust ruby kotlin scala php perl elixir swift c++ c#,
    installer: npm yarn pnpm bun, pyinstaller: pip poetry uv pipenv conda, bundler: webpack vite rollup esbuild,
    ui: react vue angular svelte, web: django flask fastapi rails, tester: jest mocha vitest pytest unittest,
    data: json xml yaml toml csv protobuf avro parquet, protocol: grpc graphql soap, scheme: http https,
    transport: tcp udp, hash: md5 sha1 sha256 bcrypt scrypt argon2 pbkdf2, packing: gzip zstd brotli lz4,
    system: linux windows macos, distro: ubuntu debian alpine centos fedora, tracker: jira trello asana,
    builder: maven gradle bazel, provisioner: terraform pulumi cloudformation, forge: github gitlab bitbucket"""
SORTS = {
    SYNONYMS.get(term, term): group.split(":")[0].strip()
    for group in _ALTERNATIVES.split(",")
    for term in (UNSTEMMED.get(word) or stem(word) for word in group.split(":")[1].split())
}
# Words that tell one subject from its neighbour, so a claim with one is not about a claim without it.
SCOPES = stems("dev test local free premium enterprise admin guest internal external mobile legacy old min") | {
    *listed("production staging develop administr read write idl connect first last")
}


def _terms(words: str) -> frozenset[str]:
    return frozenset(SYNONYMS.get(term, term) for term in stems(words))


# Near enough to be about the same thing, though not enough to say the same.
RELATED = {
    SYNONYMS.get(word, word): SYNONYMS.get(head, head)
    for word, head in _groups(
        """max allow accept quota exceed support handle, expire end timeout ttl lifetime valid, cost charge fee,
        own maintain, deploy release ship, retry attempt try, due deadline, start launch, lead head manage,
        schedule plan"""
    ).items()
}
# What a wording may add without being about something else.
INCIDENTAL = _terms(
    """max expire require default total standard new rate time window target policy threshold schedule team project
    system service server file long old times per after within due provide give send make go come wait pin pool
    automatic format tool engine provider platform framework library store backend base standardize choose
    prefer adopt port database ci language manager only"""
)
CHANGES = _terms(
    """change move switch migrate increase decrease lower upgrade downgrade extend shorten update cut drop rename
    relocate postpone reschedule slip grow shrink rise"""
)
# A thing has one of each of these, so "the log level is X" rivals "the log level is Y" whatever X and Y are.
ATTRIBUTES = _terms(
    """level branch mode format language color name owner default strategy policy type status state method style theme
    engine backend provider region zone algorithm encoding currency license role title priority tier plan protocol
    scheme framework library tool runner manager lead unit prefix suffix address host model
    preferred primary official channel convention location target driver formatter linter editor"""
)
# One subject does these to many objects, so a second object is one more fact.
MANY = _terms(
    """like want plan believe think find know see meet watch share mention recommend suggest try learn help
    include have call depend import provide offer expose accept allow handle send receive emit publish consume read
    talk connect integrate cause fix add delete need require cover check test show look make take give get create own
    maintain affect block break contact join collect support sell export feature list discuss"""
)
# The same, for words that take their many objects after a preposition.
MANY_WITH = frozenset(
    (term, mark)
    for mark, words in (
        ("with", "compatible familiar collaborate ship comply interact share test pass work careful fail reproduce"),
        ("to", "similar apply contribute translate relevant applicable vulnerable visible accessible open"),
        ("to", "close adjacent subscribe related link"),
        ("in", "available occur crash fail appear common test observe report reproduce"),
        ("on", "available crash fail occur test focus reproduce work"),
        ("at", "good bad available"),
        ("for", "available suitable good eligible"),
        ("against", "test protect"),
        ("of", "aware capable"),
    )
    for term in _terms(words)
)
# A number after one of these says which one is meant.
NUMBERED = _terms("section step chapter page line figure table item phase part note bug issue ticket task rule adr")
# Jobs that one product at a time does for a team.
DUTIES = _terms("handle terminate power schedule process provision route") | {"run"}
# Of those, the ones that take a thing somewhere, by one way at a time.
CARRYING = _terms("send publish emit write read receive get handle contact call check test consume import")
# These have one doer, so a second doer is a rival.
SINGLE_DOER = _terms("own maintain lead manage head approve host")
SYMMETRIC = _terms("match conflict compatible identical equal meet")
