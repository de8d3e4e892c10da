package io.onefold.it.reader;

import static io.onefold.it.reader.Input.check;
import static io.onefold.it.reader.Input.crc;

import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.util.Set;

/** Turns an encoded blob into its bytes. */
record Blobs(Blocks blocks, Set<Met> met) {
    byte[] read(Input encoded) throws GeneralSecurityException {
        byte[] bytes = extent(encoded, encoded, Met.INLINE_DATA);
        encoded.end();
        return bytes;
    }

    /** The {@code owner}, a node or the encoded blob, gives the extent its reference or its literal bytes. */
    private byte[] extent(Input description, Input owner, Met literal) throws GeneralSecurityException {
        long sizeAndType = description.num();
        int size = Math.toIntExact(sizeAndType / 4);
        byte[] bytes = switch ((int) (sizeAndType % 4)) {
            case 0 -> body(owner.reference(), description.u32());
            case 1 -> node(description, owner.reference());
            case 2 -> note(literal, owner.take(size));
            default -> note(Met.ZEROS, new byte[size]);
        };
        check(bytes.length == size, "an extent's size");
        return bytes;
    }

    private byte[] node(Input description, String address) throws GeneralSecurityException {
        description.u8(); // height
        check(description.count() == body(address, description.u32()).length, "a node's length");
        Input node = blocks.open(address);
        Input descriptions = new Input(node.bytes());
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        while (descriptions.left() > 0) {
            out.writeBytes(extent(descriptions, node, Met.LITERAL_IN_NODE));
        }
        node.end();
        return note(Met.BLOB_NODE, out.toByteArray());
    }

    private byte[] body(String address, int crc) throws GeneralSecurityException {
        byte[] body = blocks.body(address);
        check(crc(body) == crc, "an extent's crc");
        return body;
    }

    private byte[] note(Met what, byte[] bytes) {
        if (bytes.length > 0) {
            met.add(what);
        }
        return bytes;
    }
}
