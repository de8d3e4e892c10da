package io.onefold.s3.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.onefold.s3.internal.http.Response;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Writes a response document. StAX's writer is not used because it leaves carriage returns and control characters
 * unescaped, and keys may hold them.
 */
public final class XmlWriter {
    private final StringBuilder xml = new StringBuilder(512).append("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    private final ArrayDeque<String> open = new ArrayDeque<>();

    private int startTagEnd;

    private XmlWriter(String root, String attributes) {
        xml.append('<').append(root).append(attributes).append('>');
        open.push(root);
        startTagEnd = xml.length();
    }

    public static XmlWriter document(String root) {
        return new XmlWriter(root, " xmlns=\"http://s3.amazonaws.com/doc/2006-03-01/\"");
    }

    public static XmlWriter withoutNamespace(String root) {
        return new XmlWriter(root, "");
    }

    public XmlWriter start(String element) {
        xml.append('<').append(element).append('>');
        open.push(element);
        startTagEnd = xml.length();
        return this;
    }

    /** Gives an attribute to the element that has just been started. */
    public XmlWriter attribute(String name, String value) {
        if (xml.length() != startTagEnd) {
            throw new IllegalStateException("an attribute must come before the element's content");
        }
        xml.setLength(startTagEnd - 1);
        xml.append(' ').append(name).append("=\"");
        content(value);
        startTagEnd = xml.append("\">").length();
        return this;
    }

    public XmlWriter end() {
        xml.append("</").append(open.pop()).append('>');
        return this;
    }

    /**
     * An element with exactly this text. As in S3, a character that XML 1.0 lacks is written as a reference: a strict
     * parser then fails, which is better than reading a wrong key.
     */
    public XmlWriter text(String element, String text) {
        return start(element).content(text).end();
    }

    public XmlWriter text(String element, long number) {
        start(element).xml.append(number);
        return end();
    }

    public XmlWriter text(String element, boolean flag) {
        return text(element, Boolean.toString(flag));
    }

    /** An element that repeats what the client sent. Characters that XML 1.0 lacks are replaced, so it always parses. */
    public XmlWriter echo(String element, String text) {
        char[] characters = text.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            char c = characters[i];
            if (needsReference(c) && c != '\t' && c != '\n' && c != '\r') {
                characters[i] = '\uFFFD';
            }
        }
        return text(element, new String(characters));
    }

    /** Text inside the open element. */
    public XmlWriter content(String text) {
        int plainStart = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            String reference = c > '>' && c < '\uFFFE' ? null : referenceFor(c);
            if (reference != null) {
                xml.append(text.substring(plainStart, i)).append(reference);
                plainStart = i + 1;
            }
        }
        // A whole string is copied at once, and a range of one character by character.
        xml.append(text.substring(plainStart));
        return this;
    }

    /** Ends the document. */
    public String toXml() {
        while (!open.isEmpty()) {
            end();
        }
        return xml.toString();
    }

    /** Ends the document. */
    public Response toResponse(int status) {
        return new Response(status, toXml().getBytes(UTF_8)).header("Content-Type", "application/xml");
    }

    private static @Nullable String referenceFor(char c) {
        return switch (c) {
            case '<' -> "&lt;";
            case '>' -> "&gt;";
            case '&' -> "&amp;";
            case '"' -> "&quot;";
            default -> needsReference(c) ? "&#x" + Integer.toHexString(c) + ";" : null;
        };
    }

    private static boolean needsReference(char c) {
        return c < ' ' || c >= '\uFFFE';
    }
}
