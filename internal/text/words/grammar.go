package words

import (
	"slices"
	"strings"
	"unicode"
)

// Chinese and Japanese have no spaces, and Korean joins its particles to the word, so stop
// words cannot be looked up. They are found within a run of characters, by short lists. The
// rules lean towards keeping a character, since a lost word is worse than a stray match.

// Grammar reports, for each character of a run without spaces, whether it is only grammar.
func Grammar(run []rune) []bool {
	isGrammar := make([]bool, len(run))
	for start := 0; start < len(run); {
		script := scriptOf(run[start])
		end := start + 1
		for end < len(run) && scriptOf(run[end]) == script {
			end++
		}
		switch script {
		case unicode.Han:
			markChinese(run[start:end], isGrammar[start:end])
		case unicode.Hiragana:
			from, to := hiraganaWord(run[:start], run[start:end])
			fill(isGrammar[start : start+from])
			fill(isGrammar[start+to : end])
		case unicode.Hangul:
			fill(isGrammar[start+koreanStemLength(run[start:end]) : end])
		}
		start = end
	}
	return isGrammar
}

// IsGrammarPair reports whether two characters are so often grammar that they say nothing
// without the rest of their word.
func IsGrammarPair(first, second rune) bool {
	pair := []rune{first, second}
	if isIn(unicode.Hiragana, string(pair)) {
		return strings.Contains(japaneseGrammar, string(pair)) || japaneseEndingStart(pair) == 0 || strings.ContainsRune(inflectionEnds, second)
	}
	return strings.ContainsRune(chineseFunctionCharacters, first) && strings.ContainsRune(chineseFunctionCharacters, second)
}

func scriptOf(r rune) *unicode.RangeTable {
	for _, script := range []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Hangul} {
		if unicode.Is(script, r) {
			return script
		}
	}
	return nil
}

func fill(flags []bool) {
	for i := range flags {
		flags[i] = true
	}
}

// longestGrammar is the length of the longest entry in the lists below.
const longestGrammar = 5

// isListed reports whether characters are an entry of a list that has a space on each side of each.
func isListed(list string, characters []rune) bool {
	return strings.Contains(list, " "+string(characters)+" ")
}

// listedPrefix returns the length of the longest entry that characters begin with, or 0.
func listedPrefix(list string, characters []rune) int {
	for n := min(len(characters), longestGrammar); n > 0; n-- {
		if isListed(list, characters[:n]) {
			return n
		}
	}
	return 0
}

const (
	// chineseGrammar is grammar wherever it stands, outside the wordsWithParticles.
	chineseGrammar = " 的 了 吗 嗎 呢 吧 啊 我们 我們 你们 你們 他们 他們 它们 为什么 為什麼 什么 什麼 怎么 怎麼 怎么样 怎麼樣 怎样 如何" +
		" 这个 這個 那个 那個 这些 這些 那些 这样 這樣 一个 一個 一下 哪里 哪裡 是不是 是否 有没有 没有 沒有 可以 已经 已經 因为 因為" +
		" 所以 但是 如果 然后 然後 还是 還是 或者 关于 關於 为了 為了 请问 請問 "
	wordsWithParticles = " 目的 的确 的確 的中 的士 了解 了承 完了 終了 修了 满了 満了 酒吧 网吧 "

	// chineseFunctionCharacters are grammar alone or beside each other, but are also in real
	// words, as 在 is in 存在. The last two are Japanese.
	chineseFunctionCharacters = "我你他她它这這那哪是在有和与與也都就还還又很把被给給不没沒会會要能请請个個私何"
)

func markChinese(characters []rune, isGrammar []bool) {
	for i := 0; i < len(characters); {
		if n := listedPrefix(wordsWithParticles, characters[i:]); n > 0 {
			i += n
			continue
		}
		n := listedPrefix(chineseGrammar, characters[i:])
		fill(isGrammar[i : i+n])
		i += max(n, 1)
	}
	// What lies between those is grammar too, if it has only function characters.
	for start := 0; start < len(characters); start++ {
		end := start
		for end < len(characters) && !isGrammar[end] {
			end++
		}
		if strings.Trim(string(characters[start:end]), chineseFunctionCharacters) == "" {
			fill(isGrammar[start:end])
		}
		start = end
	}
}

const (
	japaneseParticles = "がをはのにでともへ"
	japaneseGrammar   = " が を は の に で と も へ か や ね よ から まで より だけ など って けど けれど ので のに ながら たら なら れば" +
		" について における によって による として という ため とき こと よう ような そう ほう です でした でしょう だ だった だろう んです んだ なの なん" +
		" ます ました ません ましょう まして ない なかった なく なくて なければ たい たく たかった った って んで ください" +
		" する した して します しました しません しない しなかった したい したら しよう すれば すると すべき される された されて され させる させて" +
		" れる れた れて られる られた られて られ いる いた いて います いました いません いない ている ていた ていて ています ていました ていません ていない てる" +
		" ある あった あり なる なった なって なり なら できる できた できて でき てしまう てしまった てしまい しまう しまった しまい てください ても" +
		" これ それ あれ どれ この その あの どの ここ そこ どこ なぜ なに なんで どう どうして どうやって どんな いつ そして しかし また まだ もう "

	// inflectionEnds are the kana that the forms of verbs and adjectives end in.
	inflectionEnds = "るたていっ"
)

// hiraganaWord returns the range of a stretch of hiragana that is a word, or the end of one.
func hiraganaWord(before, kana []rune) (from, to int) {
	const longestInflection, shortestWord, longestWhole = 2, 2, 3
	to = japaneseEndingStart(kana)
	startsWithParticle := strings.ContainsRune(japaneseParticles, kana[0])
	kanji := 0
	for kanji < len(before) && unicode.Is(unicode.Han, before[len(before)-1-kanji]) {
		kanji++
	}
	switch {
	case kanji == 1 && !startsWithParticle && to <= longestInflection:
		return 0, 1 // one kanji says too little without it, as in 切れています
	case to == 0, kanji > 1 && !startsWithParticle && to <= longestInflection:
		return 0, 0
	case len(before) == 0 && len(kana) <= longestWhole && kana[len(kana)-1] != 'を':
		return 0, len(kana) // まんが does not end in a particle
	case len(before) > 0:
		from = min(listedPrefix(japaneseGrammar, kana), to)
	}
	// If what is left is no word, as くだ of くだもの is not, too much was taken for an ending.
	for to < len(kana) && (to-from < shortestWord || strings.Contains(japaneseGrammar, string(kana[from:to]))) {
		to++
	}
	if to-from < shortestWord || strings.Contains(japaneseGrammar, string(kana[from:to])) {
		return 0, 0
	}
	return from, to
}

// japaneseEndingStart returns the first place from which kana are a chain of japaneseGrammar.
func japaneseEndingStart(kana []rune) int {
	startsChain := make([]bool, len(kana)+1)
	startsChain[len(kana)] = true
	for i := len(kana) - 1; i >= 0; i-- {
		for end := i + 1; end <= min(len(kana), i+longestGrammar) && !startsChain[i]; end++ {
			startsChain[i] = startsChain[end] && isListed(japaneseGrammar, kana[i:end])
		}
	}
	return slices.Index(startsChain, true)
}

const (
	// koreanEndings are seldom the end of a noun, so even one syllable before them is a word.
	koreanEndings = " 을 를 은 는 에 에서 에게 으로 부터 까지 처럼 보다 에는 에서는 에도 에서도 으로는 로는 이라는 라는 이나 이란" +
		" 니다 습니다 합니다 됩니다 입니다 니까 습니까 합니까 됩니까 입니까 나요 인가요 어요 아요 해요 돼요 예요 이에요 세요 해주세요 해줘 할까요" +
		" 는데 는지 지만 으면 어서 해서 해야 하다 한다 했다 된다 되다 됐다 이다 었다 았다 하고 하면 하지 하기 하게 되고 되면 되지 "

	// koreanSyllables end many nouns too, as 가 does 추가, so they must follow two syllables.
	koreanSyllables = "이가의와과로도만할된"

	// koreanInfixes stand before an ending: the plural, tenses, and "do" and "become".
	koreanInfixes = "들었았였겠하했되됐"

	koreanStopWords = " 이 그 저 것 수 등 및 왜 안 못 좀 더 나 내 제 하 했 되 됐 있 없 않 한 할 된 가 의 와 과 로 도 만 있다 없다 우리 저희 이것 그것" +
		" 이거 그거 여기 무엇 뭐 어디 언제 어떻게 어떤 그리고 그런데 하지만 대해 대한 대해서 위해 위한 때문 "
)

// koreanStemLength returns how many syllables of a word come before its endings.
func koreanStemLength(word []rune) int {
	if isListed(koreanStopWords, word) {
		return 0
	}
	length := len(word)
	for n := min(len(word), longestGrammar); n > 0 && length == len(word); n-- {
		if isListed(koreanEndings, word[len(word)-n:]) {
			length -= n
		}
	}
	if length == len(word) && endsInKoreanSyllable(word) {
		length--
	}
	for length < len(word) && length > 1 && strings.ContainsRune(koreanInfixes, word[length-1]) {
		length--
	}
	if isListed(koreanStopWords, word[:length]) {
		return 0
	}
	return length
}

func endsInKoreanSyllable(word []rune) bool {
	last := len(word) - 1
	if last > 0 && word[last] == '이' {
		// As a particle it follows a consonant. Unicode lists each syllable without one, and then with each of 27.
		const firstSyllable, finals = '가', 28
		return (word[last-1]-firstSyllable)%finals != 0 && !isListed(" 길이 높이 깊이 넓이 종이 ", word)
	}
	return last >= 2 && strings.ContainsRune(koreanSyllables, word[last])
}
