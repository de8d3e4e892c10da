package io.onefold.s3.internal.access;

import io.onefold.objects.UploadInfo;
import io.onefold.s3.internal.wire.S3Request;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The headers that a policy judges an upload by come only with its start, so they are kept for its later requests. */
public final class UploadNotes {
    private static final List<String> HEADERS = Stream.concat(
                    AclForms.HEADERS.stream(),
                    Stream.of(
                            "x-amz-server-side-encryption",
                            "x-amz-server-side-encryption-customer-algorithm",
                            "x-amz-storage-class"))
            .toList();

    private UploadNotes() {}

    public static String of(S3Request start) {
        StringBuilder note = new StringBuilder();
        for (String name : HEADERS) {
            String value = start.header(name);
            if (value != null) {
                note.append(name)
                        .append(':')
                        .append(value.replace('\n', ' ').replace('\r', ' '))
                        .append('\n');
            }
        }
        return note.toString();
    }

    static boolean holds(String header) {
        return HEADERS.contains(header);
    }

    static @Nullable String header(UploadInfo upload, String name) {
        return upload.note()
                .lines()
                .filter(line -> line.startsWith(name + ":"))
                .map(line -> line.substring(name.length() + 1))
                .findFirst()
                .orElse(null);
    }
}
