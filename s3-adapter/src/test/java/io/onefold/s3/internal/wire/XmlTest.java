package io.onefold.s3.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class XmlTest {
    @Test
    void anAttributeIsReadAsItWasWritten() throws S3Error {
        String value = "a\"<&\t\n";
        String xml = XmlWriter.document("Root")
                .start("Child")
                .attribute("xmlns:p", "urn:p")
                .attribute("p:kind", value)
                .text("Name", "n")
                .toXml();
        XmlElement child = parse(xml).child("Child").orElseThrow();
        assertThat(child.attribute("kind")).contains(value);
        assertThat(child.attribute("p")).isEmpty();
        assertThat(child.require("Name")).isEqualTo("n");
    }

    @Test
    void aChildThatIsRepeatedOrUnknownIsMalformed() throws S3Error {
        XmlElement root = parse("<Root><A/><A/><B/></Root>");
        root.allowOnly("A", "B");
        assertThatThrownBy(() -> root.allowOnly("A")).hasMessageContaining("cannot hold B");
        assertThatThrownBy(() -> root.child("A")).hasMessageContaining("more than one A");
    }

    @Test
    void attributesAndNamespacesAreBounded() {
        assertThatThrownBy(() -> parse("<Root>" + "<a b='' c='' d=''/>".repeat(20_000) + "</Root>"))
                .hasMessageContaining("too many elements");
        String declarations = IntStream.range(0, 17)
                .mapToObj(i -> " xmlns:p" + i + "='urn:p'")
                .collect(Collectors.joining());
        assertThatThrownBy(() -> parse("<Root" + declarations + "/>")).hasMessageContaining("too many namespaces");
    }

    private static XmlElement parse(String xml) throws S3Error {
        return XmlElement.parse(xml.getBytes(UTF_8), "Root");
    }
}
