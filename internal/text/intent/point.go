package intent

import "strings"

// Point returns the start of a request, in about so many bytes: without its "can you", and with as many
// sentences as it takes to name a subject.
func Point(request string, bytes int) string {
	sentences := splitSentences(strings.Join(strings.Fields(request), " "))
	if len(sentences) == 0 {
		return ""
	}
	n := 1
	for n < len(sentences) && IsVague(strings.Join(sentences[:n], " ")) {
		n++
	}
	if n == 1 {
		return shorten(withoutAsking(sentences[0]), bytes)
	}
	return shorten(strings.Join(sentences[:n], " "), bytes)
}

// withoutAsking makes "could you add a flag?" into "add a flag".
func withoutAsking(sentence string) string {
	for _, opening := range []string{
		"do you want me to ", "would you like me to ", "want me to ", "shall i ", "should i ", // an offer that was taken up
		"can you ", "could you ", "would you ", "please ", "let's ", "i want you to ", "i'd like you to ",
	} {
		if len(sentence) > len(opening) && strings.EqualFold(sentence[:len(opening)], opening) {
			sentence = strings.TrimRight(sentence[len(opening):], " ?")
		}
	}
	return sentence
}

// Shorten puts a text on one line of about so many bytes, and cuts it between words.
func Shorten(text string, bytes int) string {
	return shorten(strings.Join(strings.Fields(text), " "), bytes)
}
