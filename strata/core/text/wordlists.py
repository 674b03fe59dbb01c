"""Closed classes of words. Each list is sorted, and holds plain words: callers stem them."""

from __future__ import annotations


def _words(text: str) -> tuple[str, ...]:
    return tuple(sorted(text.split()))


# Words that never say what a text is about. The last lines are the commonest of five other languages,
# less those that are also English words or well-known abbreviations.
STOP = _words("""
    a about above after again against all also am an and another any anybody anyone anything are aren't as at be
    because been before being below between both but by can can't cannot could couldn't did didn't do does doesn't
    doing don't done down during each either else etc ever every few for from further had hadn't has hasn't have
    haven't having he her here hers herself him himself his how however i i'd i'll i'm i've if in into is isn't it its
    itself just let many may me might more most much must my myself neither no nor not now of off on once only onto or
    other our ours ourselves out over own per please same shall she should shouldn't since so some someone something
    such than thank thanks that the their theirs them themselves then there these they they're this those though
    through to too under until up upon us very via was wasn't we we'd we'll we're we've were weren't what whatever when
    where whether which while who whom whose why will with within without won't would wouldn't yet you you're your
    yours yourself hi hello hey ok okay yes
    der das und ist ein eine einer nicht mit von zu den dem wie wann wir sind auf fur
    le la les un une du et est que qui quand quel quelle pour dans sur nous pas
    el los las una y es por para como cuando cual del en de il di che um uma
    и в не на что как с по это для когда мы к о у из
""")

# Words so common in any English text, or in any request to an agent, that sharing one proves little.
# A small store cannot learn this from its own counts.
GENERAL = _words("""
    able according actually add ago allow almost along already always among answer anyway appear apply approach area
    around ask available away back bad base become begin believe best better big bit bring call care carefully case
    certain change check clear code come common complete consider continue correct create current currently day deal
    decide decision describe detail different discuss early easy end enough ensure even example exist expect explain
    fact far favorite favourite feel file find fine finish first fix follow full function general get give go good
    great group handle happen hard hear help high hold idea implement important improve include info information
    instead interest involve keep kind know large last late later latest learn least leave less like likely line
    little long look lot low main make matter maybe mean mention month move name near need never new next nice note
    nothing number often old one open part particular people perhaps person place plan point possible prefer pretty
    probably problem proper provide put question quick quite rather read ready real really reason recent recently
    refactor regard relate remember remind right run say see seem set several share short show similar simple small
    soon sort specific start state stay step still stop stuff suggest sure take talk task tell thing think three time
    today together top topic try turn two type understand update use usual usually want way week well whole work world
    write wrong year
""")

# Everyday words, of life and of software. One of them can be a subject, but two texts often share one by chance.
EVERYDAY = _words("""
    accept access account achieve act action active activity address adopt adult advance advantage advice affect
    afternoon age agree ahead aim air alone alternative amount animal announce application argue arm army arrange
    arrive art article artist aspect assume attack attempt attend attention audience author automatic average avoid
    award aware baby background bag balance ball band bank bar basic basis beach bear beat beautiful bed behavior
    behind belong benefit beyond bird birth birthday black block blood blue board boat body book born bottom box boy
    brain branch bread break bridge brief bright broad brother brown bug build burn business busy button buy camp
    capital car card career carry cat catch category cause celebrate cell center central century chain chair challenge
    chance channel chapter character charge cheap chief child choice choose circle citizen city claim class clean
    click climb clock close club coach coffee cold collect college color column combine comfort command comment commit
    communicate community company compare compete complex component compute concept concern condition confirm connect
    consist constant contact contain content context control convention conversation convert cook cool copy core
    corner cost count country couple course court cover creative cross crowd culture cup custom cut cycle daily damage
    dance danger dark data date daughter dead death deep default define definition degree deliver demand depend design
    develop die difference difficult dinner direct direction director discover display distance divide doctor document
    dog door double doubt draw dream dress drink drive drop dry due earth east eat edge edit educate effect effort
    eight element employ empty enable encourage energy engine english enjoy enter entire entry environment equal error
    escape establish evening event every exact exchange excite execute exercise expand experience explore express
    extend extra eye face factor fail fair fall false family famous fast father fear feature feed field fight figure
    fill film final fire fish fit five flat floor flow fly focus fold food foot force foreign forget form format
    forward four frame free fresh friend front fun future game garden gather generate gift girl glass goal gold govern
    green ground grow guess guide hair half hand hang happy head health heart heat heavy hide history hit hobby home
    hope horse hot hour house huge human husband ice identify ignore image imagine impact increase indicate individual
    industry influence initial input inside inspire install instance intend international introduce issue item job
    join journey jump key kid kill king kitchen lack lake land language laugh launch law lay lead leader left leg
    length lesson letter level library lie life lift light limit link list listen live load local locate logic lose
    loss love luck lunch machine maintain major man manage manner map mark market marry master match material maximum
    meal measure medium meet member memory message method middle mile mind minimum minute miss mistake mix mode model
    modern modify moment money moon morning mother motivate mountain movie multiple music nation native nature
    necessary negative neighbor network news night nine normal north notice object observe obtain occur ocean offer
    office official operate opinion opportunity option order organize origin original output outside overall page pain
    paint pair paper parent park participate partner party pass past path pattern pay peace perfect perform period
    personal pet phone photo physical pick picture piece plant play player plenty plus policy political poor popular
    population position positive post potential power practice prepare present president press pretend prevent
    previous primary principle print private process produce product profession program progress project promise
    property propose protect prove public pull purpose pursue push quality quarter quiet race rain raise range rate
    reach receive recipe recognize recommend record red reduce refer reflect region regular relationship relax release
    rely remain remove repeat replace reply report represent request require research resource respect respond
    response responsible rest result return review rich ride ring rise risk river road rock role room root round route
    row rule safe sale save scale scene school science score screen sea search season seat second section seek select
    self sell send sense sentence separate series serious serve service setting setup seven shape ship shop shot side
    sign significant sing single sister sit site situation six size skill skin sky sleep slow smile snow social
    society soft software solution solve son song sound source south space speak special speed spend split sport spot
    spread spring square staff stage stand standard star statement station status stick stock stone store story
    straight strategy stream street stress string strong structure student study style subject succeed success summary
    summer sun supply support suppose surface surprise switch symbol system table target taste tea teach team
    technical technology temperature ten term test text theory third thousand throw tie tip title tomorrow tonight
    tool total touch tough tour toward town track trade tradition train transfer travel treat tree trip trouble true
    trust truth typical unique unit universe university unless user value variable various version video view village
    visit voice volume vote wait walk wall war warm warn watch water wave weak wear weather web weekend weight welcome
    west white wide wife wild win wind window winter wish woman wonder wood word worry worth yellow yesterday young
    zero
""")

# A date in a question is seldom in the words of its answer.
CALENDAR = _words("""
    january february march april may june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday
""")

# Forms that a suffix stemmer cannot reach, each after its base. Forms that are words in their own right
# (left, saw, rose, bit, ground) are left out.
IRREGULAR_VERBS = _words("""
    become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught
    choose:chose,chosen come:came deal:dealt do:done draw:drew,drawn drink:drank drive:drove,driven eat:ate,eaten
    fall:fell,fallen feed:fed feel:felt fight:fought find:found fly:flew,flown forbid:forbade,forbidden
    forget:forgot,forgotten freeze:froze,frozen get:got,gotten give:gave,given go:went,gone,goes grow:grew,grown
    hang:hung have:has,had hear:heard hide:hid,hidden hold:held keep:kept know:knew,known lead:led learn:learnt
    lend:lent lose:lost make:made mean:meant meet:met override:overrode,overridden overwrite:overwrote,overwritten
    pay:paid rebuild:rebuilt rewrite:rewrote,rewritten ride:rode,ridden rise:risen run:ran say:said see:seen
    seek:sought sell:sold send:sent shoot:shot show:shown shrink:shrank,shrunk sing:sang,sung sit:sat sleep:slept
    speak:spoke,spoken spend:spent stand:stood steal:stole,stolen swim:swam take:took,taken teach:taught tell:told
    think:thought throw:threw,thrown understand:understood wear:wore,worn win:won withdraw:withdrew,withdrawn
    write:wrote,written
""")
# Plurals, and British spellings.
IRREGULAR_NOUNS = _words("""
    child:children person:people man:men woman:women foot:feet tooth:teeth mouse:mice wife:wives index:indices
    matrix:matrices vertex:vertices analysis:analyses hypothesis:hypotheses criterion:criteria schema:schemas,schemata
    status:statuses alias:aliases bus:buses api:apis cpu:cpus gpu:gpus sku:skus uri:uris cli:clis menu:menus
    color:colour,colours behavior:behaviour,behaviours favorite:favourite,favourites license:licence,licences
    center:centre,centres catalog:catalogue,catalogues gray:grey
""")

# What Korean attaches to a noun: particles, the copula, and the verbs that turn a noun into a predicate.
KOREAN_ENDINGS = frozenset(
    _words("""
    은 는 이 가 을 를 의 에 와 과 도 만 로 으로 에서 에게 한테 께 부터 까지 보다 처럼 마다 이나 나 랑 이랑 하고 이란
    란 들 에는 에도 에만 에서는 에서도 에서의 에서만 에게는 로는 으로는 로도 으로도 로서 으로서 로써 으로써 로부터
    으로부터 와의 과의 와는 과는 부터는 까지는 만을 만이 들은 들이 들을 들의 들에 들과 들도 이다 다 이며 이고 인 인가
    인가요 인지 입니다 입니까 이에요 예요 이야 였다 이었다 이면 이라고 라고 이라는 라는 하다 한다 한 할 함 하는 하여
    해 해서 해야 하면 하기 하지 하며 했다 합니다 했습니다 하나요 해요 해줘 하세요 해주세요 하려면 되다 된다 된 될 됨
    되는 되어 돼 되면 되고 되지 됐다 되었다 됩니다 되나요
""")
)
KOREAN_STOP = frozenset(
    _words("""
    그 이 저 것 수 등 및 좀 왜 뭐 뭐야 뭔가요 무엇 무슨 어떤 어떻게 언제 어디 누가 누구 얼마 얼마나 며칠 몇 우리 대해
    대한 대해서 관련 관한 그리고 또는 있다 있는 있나요 있어 없다 알려줘 알려주세요 주세요 하다 한다 하는 하나요 해야
    해줘 합니다 된다 되나요 됩니까 인가요 입니까
""")
)
# Chinese function words, and Japanese ones that are written in Han.
HAN_STOP_WORDS = _words(
    "什么 什麼 怎么 怎麼 怎样 如何 多少 多久 我们 我們 哪些 哪里 这个 那个 是否 可以 应该 关于 请问 时候"
)
HAN_STOP = frozenset(
    "的了是在和与與或吗嗎呢吧啊我你他她它们們这這那哪有要把被对對从從就都也还還个個请請为為后後何算会會"
)
