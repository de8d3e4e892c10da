package io.onefold.core.internal.fragment;

import io.onefold.core.CorruptDataException;
import io.onefold.core.internal.folders.Folder;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import io.onefold.core.internal.pack.PackSource;
import java.io.IOException;
import java.util.Map;

/** A published pack. It looks for each fragment where it should be, and in the other folders only if that fails. */
public final class CodedPack implements PackSource {
    private final PackShelf shelf;
    private final Shape shape;
    private volatile Stripes stripes;

    CodedPack(PackShelf shelf, Shape shape, Map<Integer, Folder> holders) {
        this.shelf = shelf;
        this.shape = shape;
        stripes = stripesOn(holders);
    }

    public Shape shape() {
        return shape;
    }

    @Override
    public Id id() {
        return shape.pack();
    }

    @Override
    public String name() {
        return shelf.describe(id());
    }

    private Stripes stripesOn(Map<Integer, Folder> holders) {
        return new Stripes(shape, PackNames.published(id()), holders);
    }

    @Override
    public long size() {
        return shape.length();
    }

    @Override
    public Bytes read(long position, int length) throws IOException {
        Bytes bytes = stripes.readDirectly(position, length);
        if (bytes != null) {
            return bytes;
        }
        Survey survey = shelf.survey(id());
        Stripes surveyed = stripesOn(survey.holders());
        stripes = surveyed;
        bytes = surveyed.readDirectly(position, length);
        if (bytes == null) {
            try {
                bytes = surveyed.readDecoding(position, length);
            } catch (CorruptDataException e) {
                // What was remembered may be out of date: a fragment may have been rebuilt, or a folder be back.
                stripes = stripesOn(shelf.surveyAfresh(id()).holders());
                bytes = stripes.readDecoding(position, length);
            }
            shelf.suspect(id());
        }
        return bytes;
    }
}
