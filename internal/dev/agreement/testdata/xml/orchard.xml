<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE orchard [
  <!ELEMENT orchard (row+, note?)>
  <!ATTLIST tree state (young | bearing) "young">
]>
<?xml-stylesheet href="orchard.css"?>
<orchard xmlns="urn:example:orchard" xmlns:geo='urn:example:geo'>
  <!-- Rows run from north to south. -->
  <row number="1" geo:bearing = "180">
    <tree kind="apple" state="bearing">Cox &amp; Bramley</tree>
    <tree kind='quince'/>
    <tree kind="pear" label="&quot;Conférence&quot;" />
  </row>
  <row number="2"><row number="2.1"><rows>3 > 2</rows></row></row>
  <note><![CDATA[Pick when <firm> & dry.]]> Store at 4&#176;C.</note >
</orchard>
