package diagram

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"
	"testing"

	"gzl/internal/analysis/pipeline"
)

const documented = `// Lists of <script>alert(1)</script>.

@language list "<script>*.list";
@allow space in list;

// A list & </style><img src=x>.
//
// It may nest.
list -> "<script>" list ("</svg>" list)?+ | !"x" item;
item -> number;

// Digits, <i>only</i>.
number: /\d+/;
space: / [ ]+ | <!-- /;
`

func writePage(t *testing.T, text string) string {
	t.Helper()
	result, err := pipeline.CompileText(t.Context(), text)
	if err != nil {
		t.Fatal(err)
	}
	report, err := result.Check(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	if err := WritePage(t.Context(), &page, result, report); err != nil {
		t.Fatal(err, report.Diagnostics)
	}
	return page.String()
}

var pageElements = slices.Concat(svgElements,
	strings.Fields("html head meta style body header nav ul li main section h1 h2 h3 p pre code dl dt dd div figure figcaption"))

// readPage returns a page's text. It fails unless the page has only our own elements, and links only to itself.
func readPage(t *testing.T, page string) string {
	t.Helper()
	decoder := xml.NewDecoder(strings.NewReader(page))
	decoder.Strict, decoder.AutoClose = false, xml.HTMLAutoClose
	var text strings.Builder
	attributes := map[string][]string{}
	for token, err := decoder.Token(); err != io.EOF; token, err = decoder.Token() {
		switch token := token.(type) {
		case nil:
			t.Fatal(err)
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			if !slices.Contains(pageElements, token.Name.Local) {
				t.Errorf("foreign element <%s>", token.Name.Local)
			}
			for _, a := range token.Attr {
				attributes[a.Name.Local] = append(attributes[a.Name.Local], a.Value)
			}
		}
	}
	for _, href := range attributes["href"] {
		if id, local := strings.CutPrefix(href, "#"); !local || !slices.Contains(attributes["id"], id) {
			t.Errorf("the link %q leads nowhere in the page", href)
		}
	}
	return text.String()
}

func TestPage(t *testing.T) {
	text := readPage(t, writePage(t, documented))
	for _, want := range []string{
		"Lists of <script>alert(1)</script>.",
		"<script>*.list",
		"A list & </style><img src=x>.\nIt may nest.",
		`list -> "<script>" list ("</svg>" list)?+ | !"x" item;`,
		"Digits, <i>only</i>.",
		"space: / [ ]+ | <!-- /;",
		"Example1Used byitem",
		"in list, line 9",
		"Chosen",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the page does not say %q", want)
		}
	}
}

func TestPageIsTheSameForAnyLineEnd(t *testing.T) {
	if writePage(t, "\ufeff"+strings.ReplaceAll(documented, "\n", "\r\n")) != writePage(t, documented) {
		t.Error("a byte order mark and CRLF change the page")
	}
}

func TestTheIndexIsSorted(t *testing.T) {
	text := readPage(t, writePage(t, `top -> Beta _mid alpha z y; Beta -> "b"; _mid -> "m"; alpha -> "a"; z: "z"; y: "y";`))
	if want := "Rules alpha Beta _mid top Tokens y z Rules top"; !strings.Contains(strings.Join(strings.Fields(text), " "), want) {
		t.Errorf("the page does not say %q", want)
	}
}

func TestThePageSaysWhatIsEmbedded(t *testing.T) {
	text := readPage(t, writePage(t, `s -> .code="a" #fence | t; t: "t"; @embed fence.code json; @embed t lua quietly;`))
	for _, want := range []string{"| t;\n@embed fence.code json;", "t: \"t\";\n@embed t lua quietly;"} {
		if !strings.Contains(text, want) {
			t.Errorf("the page does not say %q", want)
		}
	}
}
