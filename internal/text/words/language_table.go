package words

import (
	"github.com/blevesearch/snowballstem/danish"
	"github.com/blevesearch/snowballstem/dutch"
	"github.com/blevesearch/snowballstem/finnish"
	"github.com/blevesearch/snowballstem/french"
	"github.com/blevesearch/snowballstem/german"
	"github.com/blevesearch/snowballstem/hungarian"
	"github.com/blevesearch/snowballstem/irish"
	"github.com/blevesearch/snowballstem/italian"
	"github.com/blevesearch/snowballstem/norwegian"
	"github.com/blevesearch/snowballstem/portuguese"
	"github.com/blevesearch/snowballstem/romanian"
	"github.com/blevesearch/snowballstem/spanish"
	"github.com/blevesearch/snowballstem/swedish"
	"github.com/blevesearch/snowballstem/turkish"
)

var languages = []*Language{
	{
		Name: "Danish", stemmer: danish.Stem, letters: "æøåé",
		own: `af blev bliver denne dette efter eller hvad hvis hvor hvordan hvorfor hvornår ikke jeg kunne når også og på
			skal være`,
		shared: `at de den der det du en er et for fra har i kan med men om som til var ved vi`,
	},
	{
		Name: "Dutch", stemmer: dutch.Stem, letters: "ëé",
		own: `aan bij deze een geen hebben heeft het ik maar naar niet nog ook uit voor waar waarom wanneer werd wij wordt
			zijn`,
		shared: `als dat de die dit en er hoe in is je kan met na of om op te van was wat we`,
	},
	{
		Name: "Finnish", stemmer: finnish.Stem, letters: "äö",
		own:    `että ei jälkeen kanssa koska kuin kun miksi mikä milloin minä missä miten mitä mutta myös oli ovat tämä`,
		shared: `ja jos me ne on se tai`,
	},
	{
		Name: "French", stemmer: french.Stem, letters: "àâçèéêëîïôùûœ",
		own: `avec avons cette ces dans elle être était ils les leur mais nous pas pourquoi quand que quel quelle qui quoi
			sont sur très une vous`,
		shared: `a à au aux ce comment de des du en est et il je la le ne on ou où par pour sa se ses son un y`,
	},
	{
		Name: "German", stemmer: german.Stem, letters: "äöüß",
		own: `aber auch auf beim dass diese dieser dieses durch ein eine einem einen einer eines für haben ich ist kann kein
			keine nach nicht noch oder sich sind über und uns vom wann warum welche wenn werden wie wieso wir wird wurde
			wurden zum zur`,
		shared: `ab als am an aus bei das dem den der des die er es hat im in man mit sie so um von vor war was wo zu`,
	},
	{
		Name: "Hungarian", stemmer: hungarian.Stem, letters: "áéíóöőúüű",
		own:    `akkor amikor csak egy és ezt hogy hogyan miért mikor nincs után vagy`,
		shared: `a az de ez ha hol is már meg mi mit nem van volt`,
	},
	{
		Name: "Irish", stemmer: irish.Stem, letters: "áéíóú",
		own:    `agus atá bhfuil bhí cén conas níl tá`,
		shared: `ag an ar cad do go i is le leis na ní sa seo sin`,
	},
	{
		Name: "Italian", stemmer: italian.Stem, letters: "àèéìòù",
		own: `abbiamo alla anche che cosa degli dei della delle dello gli nel nella perché più quale quando questa questo
			sono sul sulla una è`,
		shared: `a al ci come con da del di dopo dove e ha ho i il in la le lo ma non per se si su un`,
	},
	{
		Name: "Norwegian", stemmer: norwegian.Stem, letters: "æøåé",
		own:    `ble blir denne dette eller etter hva hvis hvor hvordan hvorfor ikke jeg kunne når også og på skal være å`,
		shared: `at av de den det du en er et for fra har i kan med men om som til var ved vi`,
	},
	{
		Name: "Portuguese", stemmer: portuguese.Stem, letters: "áàâãçéêíóôõú",
		own: `ao como depois essa esse esta está este foi isso mais não onde pela pelo porque quais qual quando que são
			também uma é`,
		shared: `a as com da das de do dos e em eu mas na nas no nos o os ou para por se sem um`,
	},
	{
		Name: "Romanian", stemmer: romanian.Stem, letters: "ăâîșşțţ",
		own:    `această acest când cum după este fost în pentru să sunt unde și şi`,
		shared: `a al au ca care ce cu de din la mai nu o pe se un`,
	},
	{
		Name: "Spanish", stemmer: spanish.Stem, letters: "áéíñóúü",
		own: `como cómo cuál cuando cuándo después donde dónde esta está este esto fue hemos las más pero porque que qué
			también una`,
		shared: `a al con de del el en es ha hay la le lo los me mi no o para por se si sin son su un y`,
	},
	{
		Name: "Swedish", stemmer: swedish.Stem, letters: "åäöé",
		own:    `att blev blir denna detta efter eller från för hur inte jag när och också på ska varför är`,
		shared: `av de den det du en ett har i kan med men om som vad var vi till`,
	},
	{
		Name: "Turkish", stemmer: turkish.Stem, letters: "çğıöşüâ",
		own:    `bir çok daha değil gibi hangi için ile mı mü nasıl neden nerede niçin sonra şu veya`,
		shared: `ama biz bu da de ki mi mu ne o ve`,
	},
}
