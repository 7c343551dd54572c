package intent

// The English in which people tell an agent how to work. No list names a product: a tool or a
// convention is a [Detail], and counts by being repeated.

// Phrases, as [has] takes them. Of two lead-ins that begin alike, the longer comes first.
const (
	askingLeadIns = "please|pls|plz|can you|can we|could you|could we|would you|will you|lets|let us|id like you to|id like us to|id like to|" +
		"i want you to|i need you to|i would like you to|i told you to|i asked you to|you should|we should|you must|you need to|we need to|you have to|" +
		"remember to|dont forget to|make sure to|make sure you|be sure to|try to|you forgot to|go ahead and|" +
		"you can|cant you|cant we|why dont you|why dont we|any chance we can|any chance you can"
	idleLeadIns = "ok|okay|yes|yeah|yep|yup|sure|great|cool|good|perfect|alright|oh|ah|hmm|hm|ugh|sorry|thanks|and|but|so|also|then|now|next|" +
		"just|maybe|definitely|probably|ideally|again|actually|finally|btw|though|remember|reminder|note|important|as i said|like i said|as always|as usual|one more thing|from now on|in future|in the future|going forward"

	conditionOpenings = "before|after|when|whenever|once|if|unless|every time|each time|for each|for every"
	choosingOpenings  = "use|only use|we use|stick"
	insistentOpenings = "dont|do not|we dont|avoid|stop|no more|prefer|i prefer|id prefer|i would prefer|we prefer|id rather"

	// With one of these, a clause reads as a rule.
	generalOpenings = choosingOpenings + "|" + insistentOpenings + "|no|keep|be|only|lets not"
	generalPhrases  = "always|never|every|each|whenever|when|before|after|unless|should|must"

	standingPhrases  = "always|never|from now on|in future|in the future|going forward|every time|each time|whenever|i told you|as i said|like i said|as usual|every change|each change"
	remindingPhrases = ". remember|remember to|dont forget|do not forget|you forgot|you keep"
	passingPhrases   = "for now|this time|for the moment|right now|today|for this one|in this case|yet .|never mind|dont worry|dont bother|" +
		"dont like|dont get|dont have|dont remember|dont know|dont care|dont mind|dont think|dont see|dont understand"
	localWords    = "this|these|those|them|it|here|that ."
	pointingWords = localWords + "|its|there|that|rest|same|above|other|again|too|well"
)

// Words, as [isIn] takes them.
const (
	questionOpenings  = " is are was does did do doesnt didnt isnt what whats why how where which who should shouldnt would will can could has "
	statementOpenings = questionOpenings + "i im ive id ill we were weve you youre youve he she they it its this that thats these those there theres the a an my our your "

	// errandVerbs ask for a look, or for a repair of what is at hand. "Fix the tests first" orders one day's work.
	errandVerbs = " look take see check read fix address resolve investigate debug examine explore find search analyse analyze explain show tell" +
		" help discuss chat talk think brainstorm go continue start begin try retry get have move remove delete drop replace rename change" +
		" revert undo swap switch handle deal tackle work focus figure pull fetch bump confirm compare evaluate "
	workVerbs = " add amend answer ask assign attach avoid base be branch break build call cite close comment commit create cut describe do document" +
		" draft end ensure file follow format give group implement include install keep label launch leave link lint list log make mark match mention merge name open" +
		" pin post prefer prefix propose push put raise rebase record reference reply report rerun respond reuse review run save send sign sort split" +
		" squash stage stay stick submit summarise summarize tag test track typecheck update use validate verify wait wrap write "
	auxiliaries       = " is are was were has had does did will would can could should isnt arent wasnt doesnt didnt wont seems looks fails failed works "
	wordsAfterPlainNo = " i im we you it its that thats this the a just wait no not lets please sorry thanks problem worries rush idea clue luck" +
		" way difference change changes output response result results effect longer one matter "

	rejectingWords = " no not dont never avoid avoiding stop quit without shouldnt mustnt cannot cant skip "
	meansWords     = " with using use used via prefer include including reference referencing mention mentioning cite citing follow following match matching "
	placeWords     = " as in into inside under against "

	// lightWords say too little to tell one rule from another.
	lightWords = "add create make write give put open raise launch file log leave keep use run rerun do be go get have set send post submit change touch modify edit" +
		" always ever must should need want prefer ensure remember forget told said say instead rather possible anymore everywhere anywhere sure properly" +
		" super very much many little bit lot kind sort stuff thing time every any one two code repo codebase agent finish finished call called tell declare claim consider detail context stick" +
		" adding work second third former latter unnecessary needless useless obvious extra" +
		" start written ran made new latest update change error bug problem fail failure unit request red green blue yellow orange purple grey gray"

	// Synonyms are joined by "/", and stand for the first. A practice is known by its stem. A manner is
	// known by its spelling, since "descriptive" has the stem of "description".
	practiceWords = "commit branch pr/prs/mr/mrs push merge rebase main/master test/spec lint/linter/linting format/formatter/fmt typecheck build ci" +
		" review comment reply/respond/answer/response issue/ticket description/summary message title doc/documentation/document/docstring readme" +
		" changelog plan subagent dependency/library/package/deps release/deploy"
	mannerWords = "first/before/beforehand/upfront after/afterwards short/shorter/brief/briefly/concise/concisely/terse/succinct long/lengthy/verbose/wordy" +
		" small/smaller/tiny/atomic simple/simpler/simplest/minimal meaningful/meaningfully/descriptive/logical/informative/sensible/clear separate/separately/individual/individually" +
		" draft/drafts fresh directly/direct consistent conventional single"

	// orderingManners say nothing until they say what comes first.
	orderingManners = " first after draft directly single separate fresh "

	// chorePractices are the steps of handing in work.
	chorePractices = " commit push pr merge rebase branch main reply release "

	// One of the first may stand before one of the second, which is then what is meant: "commit message".
	modifyingPractices = " commit pr review issue test doc "
	modifiedPractices  = " message description title comment plan "
)
