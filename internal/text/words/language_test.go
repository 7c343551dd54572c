package words

import (
	"slices"
	"strings"
	"testing"
)

func TestFormsOfOneWordHaveOneTerm(t *testing.T) {
	for _, forms := range []string{
		"ملف مَلَفّ مـلـف الملف ملفات الملفات بالملف",
		"أحمد احمد إحمد ٱحمد",
		"قاعدة قاعده القاعدة قَاعِدَةٌ",
		"اتصال الاتصال اتصالات الاتصالات",
		"خطأ خطا الخطأ",
		"مشكلة المشكلة مشكلات",
		"مكتبة المكتبة مكتبات",
		"خادم الخادم للخادم",
		"مستوى مستوي",
		"بيانات البيانات",
		"فاتورة الفاتورة",
		"وظيفة الوظيفة",
		"مستخدم المستخدم المستخدمين",
		"إعدادات الإعدادات إعداد",
		"تطبيق التطبيق تطبيقات",
		"لغة اللغة",
		"برنامج البرنامج",
		"كلمة الكلمة كلمات",
		"تخزين التخزين",
		"שלום שָׁלוֹם",
		"בראשית בְּרֵאשִׁ֖ית",
		"транзакция транзакцию Транзакций транзакциями транза́кции",
		"новый новая новой новых",
		"ёлка елки",
		"கோப்பு கோப்புகள் கோப்புகளை",
	} {
		got := terms(forms)
		if len(got) != len(strings.Fields(forms)) || len(slices.Compact(slices.Clone(got))) != 1 {
			t.Errorf("%s: got %q", forms, got)
		}
	}
}

func TestMarksThatSpellAreKept(t *testing.T) {
	for _, pair := range [][2]string{{"कल", "काल"}, {"कुल", "कूल"}, {"ป่า", "ปา"}, {"பல்", "பால்"}, {"かき", "かぎ"}} {
		if Fold(pair[0]) == Fold(pair[1]) || slices.Equal(terms(pair[0]), terms(pair[1])) {
			t.Errorf("%s and %s are taken for one word", pair[0], pair[1])
		}
	}
}

func TestGuessLanguage(t *testing.T) {
	for text, want := range map[string]string{
		"why did the process die":               "English",
		"the MIT licence and the DER file":      "English",
		"ask Müller about the café":             "English",
		"mit license":                           "",
		"os.path /var/bin de-DE en_US":          "",
		"résumé parser":                         "",
		"Verbindungen":                          "",
		"warum bricht die Verbindung ab":        "German",
		"was ist in der Datei":                  "German",
		"¿por qué falla la conexión?":           "Spanish",
		"pourquoi l'application ne démarre pas": "French",
		"hvorfor virker det ikke":               "Danish Norwegian",
		"bağlantı koptu":                        "Turkish",
	} {
		guess := GuessLanguage(text)
		var names []string
		if guess.IsEnglish {
			names = append(names, "English")
		}
		for _, l := range guess.Others {
			names = append(names, l.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestGrammar(t *testing.T) {
	for run, want := range map[string]string{
		"接続が切れています":   "接続.切れ....",
		"設定について":      "設定....",
		"私はりんごが好きです":  "..りんご.好き..",
		"ねこです":        "ねこ..",
		"まんが":         "まんが",
		"ひらがな":        "ひらがな",
		"くだものを買う":     "くだも..買う",
		"なぜですか":       ".....",
		"読み込みできません":   "読み込み.....",
		"処理が完了しました":   "処理.完了....",
		"为什么我们的缓存失效了": "......缓存失效.",
		"我了解这个目的":     "我了解..目的",
		"这是我的":        "....",
		"存在":          "存在",
		"서버에서":        "서버..",
		"연결이":         "연결.",
		"값을":          "값.",
		"실패했습니다":      "실패....",
		"파일들을":        "파일..",
		"합니다":         "...",
		"있습니다":        "....",
		"추가":          "추가",
		"차이":          "차이",
		"ภาษาไทย":     "ภาษาไทย",
	} {
		got := []rune(run)
		for i, isGrammar := range Grammar(got) {
			if isGrammar {
				got[i] = '.'
			}
		}
		if string(got) != want {
			t.Errorf("%s: got %s, want %s", run, string(got), want)
		}
	}
}
