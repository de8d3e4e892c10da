package io.onefold.s3.internal.wire;

import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** An element of a request's document, named without its namespace. */
public final class XmlElement {
    private static final int MAX_DEPTH = 16;

    /** Enough for 10,000 parts, each with a number, an ETag, a size and checksums. Attributes count too. */
    private static final int MAX_ELEMENTS = 80_000;

    /** The parser searches all that are in scope for each element. */
    private static final int MAX_NAMESPACES_ON_ELEMENT = 16;

    /** The JDK's parser scans a DTD before it reports one, and some faults there make it throw unchecked exceptions. */
    private static final Pattern UP_TO_DTD = Pattern.compile("(?s)(?:[^<]++|<\\?.*?\\?>|<!--.*?-->)*+<!DOCTYPE");

    private final String name;
    private final List<XmlElement> children = new ArrayList<>(0);
    private final Map<String, String> attributes;
    private String text = "";

    private XmlElement(String name, Map<String, String> attributes) {
        this.name = name;
        this.attributes = attributes;
    }

    /** Reads a document, which must have this root and no DTD. */
    public static XmlElement parse(byte[] document, String root, String... otherNames) throws S3Error {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLInputFactory.IS_COALESCING, true);
        // The JDK counts each &quot; against these, and an honest document has two in each of 10,000 ETags.
        factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
        factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
        // Given bytes, the JDK's parser prints to standard error when they are not UTF-8.
        String text = Utf8.decode(document).orElseThrow(() -> malformed("it is not UTF-8"));
        if (UP_TO_DTD.matcher(text).lookingAt()) {
            throw malformed("it has a DTD");
        }
        try {
            String fromFirstTag = (text.startsWith("\uFEFF") ? text.substring(1) : text).stripLeading();
            XmlElement element = read(factory.createXMLStreamReader(new StringReader(fromFirstTag)));
            if (!element.name.equals(root) && !List.of(otherNames).contains(element.name)) {
                throw malformed("its root must be " + root);
            }
            return element;
        } catch (XMLStreamException e) {
            throw malformed("it is not well-formed");
        }
    }

    private static XmlElement read(XMLStreamReader reader) throws XMLStreamException, S3Error {
        XmlElement document = new XmlElement("", Map.of());
        ArrayDeque<XmlElement> open = new ArrayDeque<>(List.of(document));
        StringBuilder text = new StringBuilder();
        int elements = 0;
        while (reader.hasNext()) {
            switch (reader.next()) {
                case XMLStreamConstants.START_ELEMENT -> {
                    elements += 1 + reader.getAttributeCount();
                    if (open.size() > MAX_DEPTH || elements > MAX_ELEMENTS) {
                        throw malformed("it has too many elements, or they are nested too deeply");
                    }
                    if (reader.getNamespaceCount() > MAX_NAMESPACES_ON_ELEMENT) {
                        throw malformed("an element declares too many namespaces");
                    }
                    XmlElement element = new XmlElement(reader.getLocalName(), attributesAt(reader));
                    open.element().children.add(element);
                    open.push(element);
                    text.setLength(0);
                }
                case XMLStreamConstants.END_ELEMENT -> {
                    XmlElement element = open.pop();
                    element.text = element.children.isEmpty() ? text.toString() : "";
                }
                case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA -> text.append(reader.getText());
                case XMLStreamConstants.DTD, XMLStreamConstants.ENTITY_REFERENCE -> throw malformed("it has a DTD");
                default -> {}
            }
        }
        return document.children.getFirst();
    }

    private static Map<String, String> attributesAt(XMLStreamReader reader) {
        Map<String, String> attributes = new HashMap<>();
        for (int i = 0; i < reader.getAttributeCount(); i++) {
            attributes.put(reader.getAttributeLocalName(i), reader.getAttributeValue(i));
        }
        return Map.copyOf(attributes);
    }

    public static S3Error malformed(String reason) {
        return ErrorCode.MALFORMED_XML.error("The XML in the request cannot be used: " + reason + ".");
    }

    public String name() {
        return name;
    }

    /** The text exactly as it was sent, with no white space trimmed. */
    public String text() {
        return text;
    }

    public List<XmlElement> children() {
        return children;
    }

    public List<XmlElement> children(String childName) {
        return children.stream().filter(child -> child.name.equals(childName)).toList();
    }

    public Optional<String> attribute(String localName) {
        return Optional.ofNullable(attributes.get(localName));
    }

    /** Refuses a child with any other name. */
    public void allowOnly(String... childNames) throws S3Error {
        List<String> allowed = List.of(childNames);
        for (XmlElement child : children) {
            if (!allowed.contains(child.name)) {
                throw malformed(name + " cannot hold " + child.name);
            }
        }
    }

    /** The one child with this name, if there is one. */
    public Optional<XmlElement> child(String childName) throws S3Error {
        List<XmlElement> found = children(childName);
        if (found.size() > 1) {
            throw malformed(name + " has more than one " + childName);
        }
        return found.stream().findFirst();
    }

    /** The text of the one child with this name, if there is one. */
    public Optional<String> find(String childName) throws S3Error {
        Optional<XmlElement> found = child(childName);
        if (found.isPresent() && !found.get().children.isEmpty()) {
            throw malformed(childName + " must hold only text");
        }
        return found.map(XmlElement::text);
    }

    public String require(String childName) throws S3Error {
        return find(childName).orElseThrow(() -> malformed(name + " has no " + childName));
    }
}
