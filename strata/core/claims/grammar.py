"""The small words of English, and what each does in a claim."""

from __future__ import annotations

from strata.core.claims.tokens import ARTICLE, BE, FILLER, JOIN, MARK, MODAL, NOT, PAUSE, PRONOUN, THAT, listed, stems
from strata.core.text.wordlists import IRREGULAR_VERBS


def _table(kind: str, groups: str) -> dict[str, tuple[str, str]]:
    """Groups are set apart by commas; every word of a group means its first."""
    return {word: (kind, group.split()[0]) for group in groups.split(",") for word in group.split()}


SMALL_WORDS: dict[str, tuple[str, str]] = {
    **_table(ARTICLE, "a an another, the this these those our your their its his her my, every each all any"),
    **_table(PRONOUN, "we i you they he she it us me them him there"),
    **_table(BE, "is are am be being been =, was were"),
    **_table(MODAL, "must should shall ought, may can could, will would"),
    **_table(NOT, "not no never none neither nor non"),
    **_table(THAT, "that which who whom whose where what"),
    **_table(JOIN, "and & but whereas so yet ;, or, if when whenever, while, unless, because, then"),
    **_table(
        MARK,
        "in inside, on upon, at, of, for, as, with via through, by, from, to into onto toward towards -> →, than,"
        "about regarding, during, across throughout, between among, before, after, until till, since, within,"
        "without, against, except excluding, instead, per, above over > beyond, below under <, behind, outside",
    ),
    **_table(
        FILLER,
        "do does did also just still now currently presently actually really simply basically essentially always "
        "generally normally usually typically please indeed already again too very exactly precisely here today "
        "nowadays anymore however therefore thus hence obviously clearly definitely certainly itself themselves "
        "both approximately roughly fyi btw nb officially strictly henceforth",
    ),
    **{mark: (PAUSE, mark) for mark in ",:()|—–!?"},
}
# These change what is claimed, so they count as terms. The other prepositions vary freely between wordings.
STRONG = frozenset(
    listed(
        "before after until since within without against except instead per above below behind outside or unless "
        "because"
    )
)
# Roles that one word cannot swap for the other and still mean the same.
OPPOSED_ROLES = frozenset(
    pair
    for a, others in (
        ("from", "to for by with"),
        ("by", "to for"),
        ("with", "for about"),
        ("in", "about"),
        ("during", "for"),
        ("if", "and"),
    )
    for b in others.split()
    for pair in ((a, b), (b, a))
)

# Several words that read as one, or as none. They match in any inflection, but for those in AS_WRITTEN.
PHRASES = """
at most=max|no more than=max|not more than=max|up to=max|upper limit=max|upper bound=max|not exceed=max|<==max|≤=max
cannot exceed=max|never exceed=max|at least=minimum|no less than=minimum|no fewer than=minimum|lower limit=minimum
lower bound=minimum|>==minimum|≥=minimum|!==not|more than=above|greater than=above|larger than=above|bigger than=above
less than=below|fewer than=below|smaller than=below|no later than=until|up to date=uptodate|out of date=outdated
no longer=not|any more=|any longer=|not all=notall|not every=notall|not always=notall|not only=|prior to=before
ahead of=before|instead of=instead|rather than=instead|in place of=instead|in favor of=for|in favour of=for
in order to=to|so that=to|due to=because|because of=because|as soon as=if|as long as=if|provided that=if|in case=if
as well as=and|as well=|apart from=except|other than=except|have to=must|has to=must|had to=must|need to=must
ought to=must|required to=must|supposed to=must|able to=can|allowed to=can|permitted to=can|going to=will|for each=per
for every=per|once per=per|once every=every|once a=every|once an=every|in fact=|of course=|at the moment=|at present=
right now=|these days=|for now=|in general=|as a rule=|from now on=|going forward=|note that=|remember that=
keep in mind=|bear in mind=|make sure=|be sure to=|as you know=|turns out=|it is the case=|a total of=|in total=
by means of=with|make use of=use|take place=happen|carry out=perform|time out=timeout|back up=backup
roll back=rollback|roll out=deploy|log in=login|sign in=login|log out=logout|sign out=logout|sign up=signup
set up=setup|shut down=shutdown|clean up=cleanup|fail over=failover|sign off=approve|front end=frontend
back end=backend|data base=database|e mail=email|web site=website|per cent=percent|code base=codebase
time zone=timezone|end point=endpoint|user name=username|file name=filename|life time=lifetime|turn on=enable
switch on=enable|turn off=disable|switch off=disable|rely on=depend on|in charge of=own|responsible for=own
belong to=is owned by|pull request=pr|merge request=pr|continuous integration=ci|time to live=ttl
two factor authentication=2fa|operating system=os|past due=overdue|github actions=githubactions|gitlab ci=gitlabci
travis ci=travis|google cloud=gcp|sql server=mssql|amazon web services=aws|or later=minimum|or newer=minimum
or higher=minimum|or more=minimum|or above=minimum|or less=max|or fewer=max|or lower=max|speed up=accelerate
kick off=start|daily=per 1 day|hourly=per 1 hour|weekly=per 1 week|monthly=per 1 month|quarterly=per 3 month
yearly=per 1 year|annually=per 1 year|nightly=per night|fortnightly=per 2 week|twice=2 times|thrice=3 times
half an hour=30 minute|half a day=12 hour|half a second=500 ms|half a year=6 month|noon=12:00|midday=12:00
midnight=00:00|cannot=can not|rps=request per second|qps=query per second|a dozen=12|a single=1|by hand=manual
and later=minimum|and up=minimum|and newer=minimum|and above=minimum|i think=|i believe=|we think=|we believe=
we know=|we found that=|count as=is|by default=default|as of now=|as of today=|at all times=|in practice=|as usual=
as before=|and so on=|is due to=is caused by|are due to=are caused by|was due to=was caused by
is because of=is caused by|root cause=cause|was because of=was caused by|stem from=is caused by
results from=is caused by|resulted from=was caused by|leads to=causes|led to=caused|resulted in=caused
valid for=expire after|is based in=is located in|are based in=are located in|push back=postpone|rule out=disproven
in the past=formerly|degrees celsius=celsius|degrees c=celsius|degrees fahrenheit=fahrenheit|degrees f=fahrenheit
in progress=ongoing|characters long=characters
"""
AS_WRITTEN = ("going", "results", "resulted", "leads", "led")

PARTICIPLES = frozenset(
    [form for item in IRREGULAR_VERBS for form in item.partition(":")[2].split(",") if not form.endswith("s")]
    + listed("run set read put cut hit split shut reset born cast broadcast")
)

# Common verbs, to find where the subject ends when no form of "be" says so.
VERBS = stems(
    """accept add allow apply approve authenticate become begin belong block build cache call cause charge check choose
    close come commit compile compress connect consume contain cost create default delete depend deploy die drop emit
    encrypt end expire export expose fail fetch follow format generate get give go handle happen have hold host import
    include install keep last launch lead limit lint listen live load log maintain make manage mean meet merge migrate
    move need occur open own pass pay pin play point poll prefer process produce provide publish pull push raise reach
    read receive reject release remain remove render replace report require reside respond restart retain retry return
    review rotate route run save scale send serve set ship sign sit speak start stay stop store support switch sync
    terminate take talk target test throw timeout trigger update upgrade upload use validate wait work write"""
)
# Words with which a sentence sets a claim aside as untrue or past.
DENIALS = stems(
    """wrong wrongly false incorrect untrue outdated obsolete superseded disproven disproved myth mistaken mistakenly
    misconception formerly previously originally debunked retracted refuted falsely erroneously"""
)
BELIEFS = stems("assume true case believe think say claim mean expect correct suppose hold evidence proof sign")
