// English words that say little about a subject. The list leaves out words that often are the point
// of a survey answer, such as "good", "problem", "work", "price" and "back".

const GRAMMAR = `a an the this that these those such each every either neither both all any some
another other others same own several many much more most less least few fewer enough
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves one ones
who whom whose which what whatever whichever whoever when whenever where wherever why how however
anybody anyone anything anywhere anyway anyways anymore everybody everyone everything everywhere
somebody someone something somewhere somehow nobody nothing nowhere none no not nor never
about above across after against along among amongst around as at before behind below beneath beside
besides between beyond by despite down during except for from in inside into like near of off on onto
out outside over past per since than through throughout thru till to toward towards under unless
unlike until up upon versus vs via with within without regarding according including due
and or but so yet if because although though while whilst whereas whether then else thus hence
therefore otherwise moreover furthermore nevertheless nonetheless meanwhile instead also plus etc
there here thereafter thereby whereby
am is are was were be been being have has had having do does did doing done
can cannot could may might must shall should will would ought`;

const CONTRACTIONS = `i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he'd he'll
she'd she'll it'd it'll they're they've they'd they'll isn't aren't wasn't weren't haven't hasn't
hadn't don't doesn't didn't can't couldn't won't wouldn't shouldn't mustn't ain't could've would've
should've im ive youre theyre isnt arent wasnt werent havent hasnt hadnt dont doesnt didnt cant
couldnt wont wouldnt shouldnt thats theres whats gonna wanna`;

const LIGHT_VERBS = `get gets got gotten getting go goes went gone going come comes came coming
make makes made making take takes took taken taking give gives gave given giving put puts putting
keep keeps kept keeping let lets letting use uses used using try tries tried trying
say says said saying tell tells told telling see sees saw seen seeing look looks looked looking
know knows knew known think thinks thought thinking believe believed guess suppose supposed mean means
feel feels felt feeling seem seems seemed seeming appear appears appeared find finds found finding
want wants wanted wanting need needs needed become becomes became becoming begin begins began begun
beginning start starts started starting continue continues continued happen happens happened
occur occurs occurred cause causes caused causing notice notices noticed noticing
experience experiences experienced experiencing include includes included mention mentioned able`;

const FILLERS = `very really quite rather pretty fairly somewhat too just only even still already again
ever always often sometimes usually occasionally almost nearly approximately actually basically
certainly definitely especially particularly probably possibly possible perhaps maybe simply mainly
mostly generally overall totally completely entirely absolutely literally obviously apparently
eventually finally immediately currently recently initially now soon later ago once twice away far
together well yes yeah ok okay oh please thank thanks sure
thing things stuff way ways lot lots bit little kind sort fact part couple`;

const NUMBERS_AND_TIMES = `two three four five six seven eight nine ten eleven twelve twenty hundred
thousand first second third last next 1st 2nd 3rd
time times day days week weeks month months year years hour hours minute minutes today`;

export const ENGLISH_STOP_WORDS: readonly string[] = [
  GRAMMAR,
  CONTRACTIONS,
  LIGHT_VERBS,
  FILLERS,
  NUMBERS_AND_TIMES,
].flatMap((group) => group.split(/\s+/));
