package io.onefold.s3.internal.post;

import io.onefold.s3.internal.wire.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A form's file. It ends normally only if the whole form arrived and the file's size is one that the policy allows. */
final class FormFile extends InputStream {
    private final PostForm form;
    private final SizeRange allowed;
    private long readBytes;
    private boolean ended;
    private @Nullable IOException failure;

    FormFile(PostForm form, SizeRange allowed) {
        this.form = form;
        this.allowed = allowed;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    /** A failure is final, since the form has lost its place. */
    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (failure != null) {
            throw failure;
        }
        try {
            return ended ? -1 : readChecked(target, offset, length);
        } catch (IOException e) {
            failure = e;
            throw e;
        }
    }

    private int readChecked(byte[] target, int offset, int length) throws IOException {
        int count = form.readFile(target, offset, length);
        ended = count < 0;
        readBytes += Math.max(count, 0);
        if (readBytes > allowed.maxBytes()) {
            throw ErrorCode.ENTITY_TOO_LARGE
                    .error("The file is larger than the form's policy allows.")
                    .detail("MaxSizeAllowed", Long.toString(allowed.maxBytes()));
        }
        if (ended && readBytes < allowed.minBytes()) {
            throw ErrorCode.ENTITY_TOO_SMALL
                    .error("The file is smaller than the form's policy allows.")
                    .detail("ProposedSize", Long.toString(readBytes))
                    .detail("MinSizeAllowed", Long.toString(allowed.minBytes()));
        }
        return count;
    }
}
