package redact

import "strings"

// A kind is what a name says of its value.
type kind int

const (
	notSecret kind = iota
	vague          // key, auth: a secret only if the value looks drawn at random
	issued         // token, API key: a machine made it, so it is not a short word
	chosen         // password, secret: a person may have made it up, so it may be any word
)

// A name is an identifier, or a word of prose, with a secret's word in it.
type name struct {
	span
	word span // the secret's word: PASSWORD in DB_PASSWORD_PROD
	kind kind
}

// nameRules match the value that is given to a secret's name.
func nameRules() []rule {
	var rules []rule
	for usual, list := range [...]string{
		vague:  "key auth sig signature salt pass pwd _pw _pat",
		issued: "token credential credentials creds",
		chosen: "password passwd passphrase passcode secret psk rootpw bindpw",
	} {
		for _, word := range words(list) {
			r := rule{marker: word, anyCase: true}
			if strings.HasSuffix(word, "pw") {
				r.anchor = len(word) - 3
			}
			r.find = func(s string, at int) span { return namedSecret(s, span{at, at + len(word)}, kind(usual)) }
			rules = append(rules, r)
		}
	}
	for _, plural := range [...]string{"KEYS", "TOKENS", "SECRETS", "PASSWORDS"} { // as a variable's name; in code these are collections
		rules = append(rules, rule{marker: plural, find: func(s string, at int) span { return namedSecret(s, span{at, at + len(plural)}, vague) }})
	}
	return append(rules, rule{marker: "identified by ", anyCase: true, anchor: len("identif"), find: identifiedBy})
}

func namedSecret(s string, word span, usual kind) span {
	next := byteAt(s, word.end)
	if isLower(next) || isUpper(next) && isUpper(s[word.end-1]) {
		return span{} // only the start of a word, as in keyboard
	}
	const longestEnding = 40
	n := name{word: word}
	n.end = runEnd(s[:min(len(s), word.end+longestEnding)], word.end, isTokenByte)
	if isOneOf(byteAt(s, n.end), "./)-") {
		return span{} // a shortcut: no value follows these
	}
	n.start = runStart(s, word.start, isTokenByte)
	if byteAt(s, n.start-1) == '\\' && n.start < word.start {
		n.start++ // past the n of \n
	}
	how, v := valueOf(s, n)
	v = v.orDefault(s)
	if how == unbound || v.text == "" {
		return span{}
	}
	n.kind = n.kindIn(s, usual)
	if n.kind == notSecret || !isSecret(s, n, how, v) {
		return span{}
	}
	return v.whole(s)
}

// identifiedBy matches the password of SQL's CREATE USER.
func identifiedBy(s string, at int) span {
	v := readValue(s, at+len("identified by "))
	isSQL := isCapitals(s[at:at+len("identified")]) || strings.HasPrefix(v.rest, "';")
	var isPassword bool
	switch {
	case isSQL && v.isQuoted:
		isPassword = true
	case isSQL || v.isQuoted:
		isPassword = isMixed(v.text) && !isHash(v.text)
	}
	if !isPassword || !isGivenPassword(v.text) {
		return span{}
	}
	return v.whole(s)
}

// The words before a secret's word that change what it means.
var (
	passwordOwners = words("db database smtp mail email admin root user ftp sftp redis mysql pg postgres auth proxy require store key ssh sudo become master")
	chosenKeys     = words("secret")
	issuedKeys     = words(`api access private priv account auth encryption signing master role app application license licence client consumer
		subscription shared preshared admin hmac jwt`)
	openKeys     = words("cache public pub publishable foreign sort partition idempotency dedup object row site")
	namedSecrets = words("existing pull tls") // Kubernetes objects
	openTokens   = words("page next continuation pagination cancellation cancel sync resume")
)

// qualifier returns the letters before the secret's word: "api" for API_KEY, apiKey and "api key".
func (n name) qualifier(s string) string {
	end := n.word.start
	if isOneOf(byteAt(s, end-1), "_-. ") {
		end--
	}
	return s[runStart(s, end, isLetter):end]
}

func (n name) is(s, word string) bool { return strings.EqualFold(n.word.in(s), word) }

// isVariable reports whether the name is written as an environment variable is.
func (n name) isVariable(s string) bool { return isCapitals(n.in(s)) }

// isPassword tells a password from the other things that a person may choose, which prose speaks of more loosely.
func (n name) isPassword(s string) bool {
	return n.kind == chosen && !n.is(s, "secret") && !n.is(s, "key")
}

// isLoneWord reports whether the name could be a word of a sentence.
func (n name) isLoneWord() bool { return n.span == n.word }

func (n name) kindIn(s string, usual kind) kind {
	qualifier := n.qualifier(s)
	ending := n.endingIn(s)
	switch {
	case ending == describing:
		return notSecret
	case ending == unknown && usual == vague && isLetter(s[n.word.end]) && !issuedKeys.hasEndOf(qualifier): // KeyGroup
		return notSecret
	case n.is(s, "token") && openTokens.has(lastPiece(qualifier)):
		return notSecret
	case n.is(s, "secret") && namedSecrets.has(lastPiece(qualifier)):
		return vague
	case usual != vague:
		return usual
	case n.is(s, "key") && chosenKeys.hasEndOf(qualifier):
		return chosen
	case n.is(s, "key") && issuedKeys.hasEndOf(qualifier):
		return issued
	case n.is(s, "key") && openKeys.has(lastPiece(qualifier)):
		return notSecret
	case n.is(s, "pass"), n.is(s, "pwd"), n.is(s, "_pw"):
		return n.abbreviationKind(s)
	case n.is(s, "sig"), n.is(s, "signature"):
		if byteAt(s, n.end) != '=' { // only in a URL does a signature let its holder in
			return notSecret
		}
	}
	return vague
}

// abbreviationKind tells DB_PASS and Pwd from first_pass, a test's PASS and the shell's PWD.
func (n name) abbreviationKind(s string) kind {
	isAssigned := byteAt(s, n.end) == '='
	switch {
	case n.in(s) == "OLDPWD", n.in(s) == "PASS" && !isAssigned:
		return notSecret
	case n.isLoneWord() && isAssigned && (n.is(s, "pwd") || n.isVariable(s)):
		return chosen
	case n.isLoneWord():
		return issued
	case passwordOwners.hasEndOf(n.qualifier(s)):
		return chosen
	case n.is(s, "pass") && isLetter(byteAt(s, n.word.start-1)):
		return vague // as in BYPASS and firstPass
	case n.isVariable(s), !n.is(s, "pass"):
		return chosen
	}
	return vague
}

// An ending is what the rest of a name, after the secret's word, does to its meaning.
type ending int

const (
	neutral    ending = iota // none, or as in DB_PASSWORD_PROD
	unknown                  // as in PASSWORD_BILLING or tokenBucket
	describing               // as in TOKEN_URL
)

var (
	neutralEndings = words(`prod production dev development stage staging test live local old new primary secondary backup
		value data string str text plain plaintext raw base b hex confirmation`)
	describingEndings = words(`id ids url uri endpoint file path dir name names ref arn hash sha digest checksum fingerprint thumbprint type
		algorithm header prefix pattern regex regexp length len size count limit ttl expiry expires at version address commit`)
)

func (n name) endingIn(s string) ending {
	result := neutral
	for piece := range pieces(s[n.word.end:n.end]) {
		switch {
		case describingEndings.has(piece):
			return describing
		case !neutralEndings.has(piece) && !isDigit(piece[0]):
			result = unknown
		}
	}
	return result
}

// IsSecretName reports whether a field of that name holds a secret, whatever its value.
func IsSecretName(name string) bool {
	const probe = `="abcdefghijklmnop"`
	return name != "" && Text(name+probe) != name+probe
}
