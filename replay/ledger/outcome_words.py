"""The keys and English phrases by which programs report an outcome. Keys are matched without case or separators."""

import re


def bare(key: str) -> str:
    return re.sub(r"[\W_]", "", key).lower()


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


ERROR_KEY = _any(
    r"(?:is|has|user|validation)?(?:errors?|err|exception|fault|failure|failed|decline|rejection|reject)"
    r"(?:code|message|msg|type|reason|text|count|description|detail)?s?",
    r"errno|rejected|denied|declined|refused|timedout|bounced|problem|violations|conflicts?|blockedby|blockedreason",
    r"unavailable|notfound|unprocessed|retryafter|errores",
)
FLAG_KEY = _any(
    r"ok|success|successful|succeeded|accepted|allowed|authorized|approved|done|applied|result|status|valid|eligible"
)
STATUS_KEY = _any(
    r"\w*(?:status|state)|result|outcome|code|decision|conclusion|phase|stage|resultcode|verdict|ack",
    r"determination|disposition|workflow|job|step|\w+response|estado|resultado|статус|состояние|результат",
)
JOB_KEY = _any(r"(?:job|task|operation|execution)(?:id)?")
HTTP_KEY = _any(r"(?:http|status|response|httpstatus)?(?:code|status)|http")
EXIT_KEY = _any(r"exit|exit(?:code|status)|returncode|rc|errcode")
COUNT_KEY = _any(r"\w*(?:affected|updated|modified|matched|deleted|written|changed)(?:rows|count)?|rowcount")
PENDING_KEY = _any(
    r"pending\w*|queued|waitlisted|(?:quote|validate)only|dryrun|preview|draft",
    r"(?:requires|needs|awaiting|waiting)\w*|\w+(?:required|pending)",
)
PROGRESS_KEYS = frozenset(["progress", "percentprogress", "percentcomplete"])
MESSAGE_KEYS = (
    "message",
    "detail",
    "reason",
    "msg",
    "error_description",
    "note",
    "info",
    "stderr",
    "body",
    "text",
    "next_step",
    "next",
    "hint",
    "mensaje",
    "texto",
    "сообщение",
    "описание",
)
WRAPPER_KEYS = frozenset(
    ["data", "result", "response", "body", "content", "output", "meta", "results", "value", "stdout", "issue"]
)

DENIED = _any(
    r"denied|forbidden|unauthori[sz]ed|not (?:allowed|permitted|authori[sz]ed|approved)|(?:no|insufficient) permission",
    r"user (?:rejected|declined)|doesn't want to proceed",
)
FAILED = _any(
    r"\berr(?:or(?:s|ed)?)?\b(?!\.\w)|[a-z](?:error|exception)\b|\bexception\b",
    r"\bfail(?:ed|ure|s)?\b|\bfatal\b|traceback",
    r"\breject|\bdeclined?\b|\brefused|\bunable\b|\bcan ?not\b|\bcan't|\b(?:could|did|does|was|is) ?n[o']t\b",
    r"(?:^|[.:;,] )no (?!problem|further|charge|fee|issue)\w",
    r"\bno (?:such|longer|response|route|changes? (?:were )?(?:made|applied))\b",
    r"\bno (?:\w+ ){1,3}(?:available|found|left|remaining)|\bnot (?!yet\b)\w+|\bnothing (?:was|to|changed)",
    r"invalid|\bunknown \w|timed out|\btimeout\b(?! ?[=:])|unavailable|insufficient|exceed",
    r"expired|conflict|unreachable",
    r"offline|ineligible|unsupported|unsuccessful|\bbounced|undeliver|\baborted",
    r"out of (?:stock|range|service)|sold out",
    r"fully booked|\b(?:is|are) (?:full|frozen|down|busy|required|missing|taken|occupied|read.only|at capacity)\b",
    r"\balready (?:taken|booked|exists|in use|shipped|used|passed|departed|dispatched|left|started|reserved)",
    r"too (?:many|late|large|long|short|low|high)|(?:limit|maximum|quota|cap) (?:\w+ )?reached|rate.limit|\bduplicate",
    r"\b(?:has|have) (?:disabled|been (?:disabled|suspended))",
    r"\b(?:is|are) (?:\w+ )?(?:locked|disabled|closed|suspended) (?:until|for|by|during|after|on|while)",
    r"\bonly (?:\w+ ){0,3}(?:can|may|allowed|available|left|remain)|\bcan only\b|\boutside (?:the|of|\w+ hours)",
    r"\bpast (?:the )?(?:deadline|cutoff)|\b(?:below|above|over) (?:the )?(?:min|max|limit)",
    r"\bnon.?refundable|\bturned (?:\w+ ){0,2}down|\b(?:lapsed|elapsed|exhausted|interrupted|discarded|retired)\b",
    r"\bdisallowed|\bincorrect|\blacks\b|\b(?:in use|at capacity|reached capacity|read.only|final.sale)\b|\bgave up",
    r"\b(?:period|window) (?:has )?ended|\bis (?:protected|empty|in the past)|falls short|\bblackout|\bunfortunately",
    r"^sorry\b|\bnothing \w+ed\b|too small|\bfield required|\bunserviceable|segmentation fault|\[[45]\d\d\]",
    r"^e (?:[a-z]{2,} ?){1,4}(?::|$)",  # a code such as E_CREDIT_BLOCK
    r"\b(?:object|record|entry|name) exists",
    r"^(?:\w+ ){1,2}(?:empty|full|taken|busy|missing|occupied)$",
    r"\bhas no \w|\blow (?:balance|funds|credit|battery|stock)",
    r"\b(?:occupied|taken|held) by (?:an)?other|\b(?:just|been) taken\b|\bpast (?:its|the) \w+ (?:window|deadline)",
    r"\bused up\b|\b(?:limit|capacity|quota) (?:hit|reached)|over quota|out of (?:credits?|funds|space|memory)",
    r"out of (?:paper|ink|toner)|\bdisabled by\b|\boutside \w+ (?:zone|area|range|window)|obstruct",
    r"^(?:wrong|bad|unrecogni[sz]ed) \w|^already (?:closed|finali[sz]ed|settled)$",
    r"^(?:minimum|maximum|cut.?off) .*\b(?:is|was)\b",
    r"^e-?\d{2,5}$|^ng$|^panic\b|connection reset|broken pipe|\b0 match|\ba fault\b|opted out|do.not.(?:call|contact)",
    r"\b(?:overlaps|clashes|collides) with|\b(?:for|under|in) maintenance|^maintenance",
    r"requires (?:\w+ )?(?:role|privilege)",
    r"^(?:account|card|user) (?:frozen|suspended)$|^suspended \w|^rolled back after|\bby (?:the )?(?:system|issuer)$",
    r"^(?:ignored|stalled|crash\w*)$",
    r"^nack\b|violat|\bmissing\b|mismatch|\bjammed|\bmust be\b|\be(?:conn|acces|noent|timed|perm)\w*|\bblocked by\b",
    r"(?:^|http\S* |status\W+|code\W+)[45]\d\d(?![-./\s]?\d)\b|\brc\W{1,2}[1-9]",
    r"exit(?:ed with)?(?: code| status)?\W+[1-9]|bad (?:gateway|request)",
    r"\b0 (?:rows?|records?|items?|files?|of \d+)\b|^(?:update|delete) 0$|\bunchanged\b|has (?:passed|closed|ended)",
    r"\b(?:ok|success|accepted)\W{1,3}false",
    r"^(?:false|ko|nok|nack|full|busy|occupied|closed to \w+|noop|skipped|taken|locked|lost|dead|killed)$",
    r"^rolled back$|try again|\bdeadlock",
    r"\b(?:slot|window|deadline|cutoff|period|room|class|section|account) (?:is )?(?:taken|full|closed|passed)\b",
)
PENDING = _any(
    r"\bpending|\bqueued?\b|\bawait|\bwaiting|\bwaitlist|(?:under|in|for|manual|needs) (?:\w+ )?review|\bon hold",
    r"\bheld (?:for|until|by|in)\b|in progress|\bprocessing\b|not yet|dry.run|\bpreview",
    r"unconfirmed|unverified|\boutbox|\bpended\b|\b(?:deferred|postponed) until",
    r"(?:needs?|requires?|for) (?:\w+ ){0,2}(?:approval|action|confirmation|verification|sign|payment|review|auth)",
    r"(?:approval|action|confirmation|verification|signature|otp|payment|2fa|auth\w*) (?:is )?(?:required|needed)",
    r"(?:approval|confirmation|verification|signature) requested",
    r"^(?:\w+ ){1,2}required\b|^will (?:run|be \w+ed)\b|for the next (?:batch|run|cycle)|\bin line\b.*position",
    r"\b(?:sent|transit|gone) to (?:\w+ )?(?:manager|supervisor|approver|reviewer)",
    r"(?:agent|team) will (?:follow|get back)",
    r"(?:customer|user) (?:must|needs to|has to) \w|^job \S+ started$",
    r"\b(?:needs|requires) (?:\S+ ){0,3}(?:approv|sign)|\bon request|\bstandby|\boutstanding\b(?! balance)",
    r"\bsubject to",
    r"\b(?:referred|forwarded|passed|routed|relayed|escalated) (?:to|for)\b.{0,60}(?:deci|review|approv|consider)",
    r"has been asked|\bwill (?:decide|look at|triage|review)|yet to|\bstill (?:working|running)|\btentativ|\benqueued",
    r"^(?:please )?confirm\b|are you sure|\[y/n\]|\bwould (?:be|remove|delete|update|succeed)|\bsimulat|\[202\]",
    r"will be (?:\w+ ){1,2}(?:when|once|after)\b|\b(?:cancellation|refund|change|transfer) requested|not started",
    r"(?:^|http\S* )202\b|will (?:take effect|retry|be (?:applied|processed|reviewed))",
    r"takes? effect (?:after|once|when)",
    r"request (?:was )?(?:forwarded|received|logged|sent|submitted)|\bdecision (?:in|within)|saved as (?:a )?draft",
    r"\bmust (?:\w+ ){0,2}(?:confirm|approve|click|sign|verify|accept)|\bonce (?:\w+ ){0,3}(?:approve|confirm)",
)
PENDING_STATE = _any(
    r"draft(?: saved| only| created)?|scheduled|submitted|requested|initiated|started",
    r"deferred|tentative|staged|received|proposed",
    r".* (?:required|review|approval)|sent (?:for|to) .*|provisional|held|referred.*|with .*|forwarded|parked",
    r"progressing|in moderation|in flight|triage|todo|reviewing|unsigned|backordered|working|wait|challenge",
    r"(?:needs|requires|submitted to|under|heading) .*",
    r"buffered|prepared|validating",
    r"(?:creat|provision|deploy|install|updat|delet|search|start|verify|initiali[sz]|submitt|send|rout|underwrit)ing",
    r"(?:download|upload|match|dispatch|migrat|sync|build|restart|reboot|transferr)ing",
)
NORMAL_STATE = re.compile(r"""[:=] ?"?(?:pending|draft|in.progress|on.hold)(?:"|$)""", re.IGNORECASE)  # of a record
NEXT_STAGE = re.compile(r"(?:pending|awaiting) (?:delivery|shipment|dispatch|pickup|collection|fulfil+ment)")
HARMLESS = _any(
    r"\b(?:0|no|zero|without) (?:errors?|fail\w+|conflicts?|warnings?)|\b0 [a-z]+ (?:errors?|failures?)\b",
    r"(?:err(?:ors?)?|fail\w+|conflicts?|rejected|declined|unreachable)\W{1,3}(?:0|none|nil|null|false)\b",
    r"\b(?:prev\w*|prior) (?:errors?|fail\w+)(?: \w+)? ?[=:] ?\S+",
    r"\b[1-9]\d\d (?=passed|tests|rows|records|items|files|emails|sent\b|usd|eur|[€₽]|руб|ريال|درهم)",  # no HTTP status
    r"(?<!\S)\.{0,2}/\w+/\S+\.\w+(?=\s|$)",  # a file's path
    r"\bprev\w* stat(?:e|us): \w+(?: \([^)]*\))?",
    r"<errors?/>|\"[^\"]*\"$",
    r"\bwarn(?:ing)?\b.*|\bnote:.*|not (?:required|needed|charged)|left unchanged",
)
TALLY = re.compile(r"\b[1-9]\d* \w+, [1-9]\d* failed")  # "2 refunded, 1 failed"
COUNTED_FAILURE = re.compile(r"\b[1-9]\d* failed")
SUCCESS_ENDING = re.compile(r"\n[^\n]*(?<!not )(?:\bsuccessfully\b|\bcomplete!)[^\n]*\Z")  # after lines of progress
RETRY_SUCCEEDED = re.compile(r"\b(?:attempt \d+|retry) (?:succeeded|was successful|ok)\W*\Z")
NO_EFFECT = re.compile(r"no changes? (?:\w+ )?(?:made|applied)|nothing was", re.IGNORECASE)
ERROR_OPENING = re.compile(
    r"\W*(?:[\w.]*(?:error|exception)\b(?!\.\w)|err\b|fatal\b|failed\b|traceback|an? error|unknown (?:action|tool)"
    r"|(?:http\S* )?[45]\d\d [a-z]|request (?:timed|failed)|timed out|(?:permission|access) denied|exit code:? [1-9])"
)
EXIT_ZERO = re.compile(r"exit(?:ed with)?(?: code| status)?\W+0\b")
PAIR = re.compile(r"""(\w+)\s?=\s?(?:"([^"]*)"|'([^']*)'|([^\s,()]+))|<(\w+)>([^<]*)</""")
