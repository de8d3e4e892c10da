package io.onefold.objects.internal.codec;

import io.onefold.core.Block;
import java.nio.ByteBuffer;

/** The stored formats. Each starts with its letter and its version. */
public enum Format {
    ROOT('R'),
    LOG('L'),
    NODE('N'),
    COUNTER('C'),
    BUCKET('B'),
    OBJECT('O'),
    UPLOAD('U'),
    PART('P'),
    PART_TABLE('T'),
    NULL_PLACE('Z'),
    ANNEX('A'),
    RULE('E'),
    USER('S'),
    KEY('K'),
    ERRAND('D'),
    LAYOUT('Y'),
    RANGE_LOG('G'),
    RECEIPTS('V'),
    TALLY('X'),
    SUBTREE('M'),
    MESSAGE('Q');

    static final int VERSION = 1;

    private final char letter;

    Format(char letter) {
        this.letter = letter;
    }

    public boolean starts(Block block) {
        ByteBuffer bytes = block.bytes();
        return bytes.hasRemaining() && bytes.get() == letter;
    }

    int letter() {
        return letter;
    }
}
