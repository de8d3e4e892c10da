package io.onefold.s3.internal.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The blocks of a PEM file. Text around them means nothing. */
final class PemFile {
    private static final int MAX_BYTES = 1 << 20;
    private static final Pattern BEGIN = Pattern.compile("-----BEGIN ([A-Z0-9 ]{1,64})-----");

    /** What stands between a BEGIN line with this label and its END line. */
    record Block(String label, String content) {
        @Override
        public String toString() {
            return label;
        }
    }

    private final String name;
    private final String text;

    private PemFile(String name, String text) {
        this.name = name;
        this.text = text;
    }

    /** Reads a file, which messages call the TLS {@code role} file. */
    static PemFile read(Path path, String role) throws IOException {
        String name = "the TLS " + role + " file " + path;
        byte[] bytes;
        try (InputStream in = Files.newInputStream(path)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        } catch (NoSuchFileException e) {
            throw new IOException(name + " does not exist", e);
        } catch (AccessDeniedException e) {
            throw new IOException(name + " cannot be read: permission denied", e);
        } catch (IOException e) {
            throw new IOException(name + " cannot be read: " + e.getMessage(), e);
        }
        if (bytes.length > MAX_BYTES) {
            throw new IOException(name + " is larger than 1 MiB");
        }
        // PEM is ASCII, so dropping the zeros also reads the UTF-16 that Windows shells write.
        return new PemFile(name, new String(bytes, ISO_8859_1).replace("\0", ""));
    }

    /** The blocks whose label ends with {@code kind}, in order. */
    List<Block> blocks(String kind) throws IOException {
        List<Block> blocks = new ArrayList<>();
        Matcher begin = BEGIN.matcher(text);
        int next = 0;
        while (begin.find(next)) {
            String label = begin.group(1);
            next = text.indexOf("-----END " + label + "-----", begin.end());
            if (next < 0) {
                throw fault("is cut short: its " + label + " has no END line");
            }
            if (label.endsWith(kind)) {
                blocks.add(new Block(label, text.substring(begin.end(), next)));
            }
        }
        return blocks;
    }

    byte[] decode(Block block) throws IOException {
        try {
            return Base64.getDecoder().decode(block.content().replaceAll("\\s", ""));
        } catch (IllegalArgumentException e) {
            throw fault("is damaged: its " + block.label() + " is not Base64");
        }
    }

    boolean hasSameText(PemFile other) {
        return text.equals(other.text);
    }

    IOException fault(String predicate) {
        return new IOException(name + " " + predicate);
    }

    @Override
    public String toString() {
        return name;
    }
}
