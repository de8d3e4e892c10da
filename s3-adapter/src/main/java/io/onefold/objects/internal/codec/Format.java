package io.onefold.objects.internal.codec;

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
    KEY('K');

    static final int VERSION = 1;

    private final char letter;

    Format(char letter) {
        this.letter = letter;
    }

    int letter() {
        return letter;
    }
}
