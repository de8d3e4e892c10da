package io.onefold.core.internal.fragment;

import io.onefold.core.CorruptDataException;
import java.util.ArrayList;
import java.util.List;

/** The part of a range of a pack that lies in one cell. */
public record Piece(int stripe, int index, int inCell, int inResult, int length) {
    /** {@code name} is how a message should call the pack. */
    public static List<Piece> of(Shape shape, long position, int length, String name) throws CorruptDataException {
        if (position < 0 || length > shape.length() - position) {
            throw new CorruptDataException(name + " is cut short");
        }
        List<Piece> pieces = new ArrayList<>();
        for (int done = 0; done < length; done += pieces.getLast().length()) {
            int stripe = (int) ((position + done) / shape.stripeBytes());
            int inStripe = (int) ((position + done) % shape.stripeBytes());
            int cellLength = shape.cellLength(stripe);
            int inCell = inStripe % cellLength;
            pieces.add(new Piece(
                    stripe, inStripe / cellLength, inCell, done, Math.min(length - done, cellLength - inCell)));
        }
        return pieces;
    }
}
