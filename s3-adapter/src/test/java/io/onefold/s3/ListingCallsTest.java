package io.onefold.s3;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.ListObjectsResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.ObjectVersion;
import software.amazon.awssdk.services.s3.model.S3Object;

class ListingCallsTest extends ServerTestBase {
    /** In the order of their UTF-8 bytes, which for the last two is not Java's. */
    private static final List<String> KEYS = List.of(
            "a",
            "a b",
            "a+b",
            "a/",
            "a//x",
            "a/1",
            "a/2",
            "a/b/1",
            "a/b/2",
            "a0",
            "b--1",
            "b--2",
            "b/<&>",
            "c%2F/d",
            "\uFF5E/1",
            "\uD83D\uDE00/1");

    @BeforeEach
    void fill() throws IOException {
        for (String key : KEYS) {
            server.put(bucket, key, "");
        }
    }

    @ParameterizedTest
    @CsvSource({"'', ''", "'', /", "a/, /", "a, /", "'', --", "'', +", "a b, /", "none, /"})
    void everyListingGivesEachNameOnceAtAnyPageSize(String prefix, String delimiter) {
        List<String> keys = KEYS.stream()
                .filter(key -> key.startsWith(prefix)
                        && commonPrefix(key, prefix, delimiter).isEmpty())
                .toList();
        List<String> prefixes = KEYS.stream()
                .filter(key -> key.startsWith(prefix))
                .flatMap(key -> commonPrefix(key, prefix, delimiter).stream())
                .distinct()
                .toList();

        for (int limit : List.of(1, 2, 5, 1000)) {
            EncodingType encoding = limit % 2 == 0 ? null : EncodingType.URL;
            List<ListObjectsV2Response> second = s3
                    .listObjectsV2Paginator(r -> r.bucket(bucket)
                            .prefix(prefix)
                            .delimiter(delimiter)
                            .maxKeys(limit)
                            .encodingType(encoding))
                    .stream()
                    .toList();
            assertThat(second)
                    .flatMap(ListObjectsV2Response::contents)
                    .map(S3Object::key)
                    .isEqualTo(keys);
            assertThat(second)
                    .flatMap(ListObjectsV2Response::commonPrefixes)
                    .map(CommonPrefix::prefix)
                    .isEqualTo(prefixes);
            assertThat(second)
                    .hasSize(Math.max(1, Math.ceilDiv(keys.size() + prefixes.size(), limit)))
                    .allSatisfy(page -> {
                        assertThat(page.isTruncated()).isEqualTo(page.nextContinuationToken() != null);
                        assertThat(page.keyCount())
                                .isEqualTo(page.contents().size()
                                        + page.commonPrefixes().size());
                    });

            List<ListObjectsResponse> first = new ArrayList<>();
            while (first.isEmpty() || first.getLast().isTruncated()) {
                String marker = first.isEmpty() ? null : first.getLast().nextMarker();
                first.add(s3.listObjects(r -> r.bucket(bucket)
                        .prefix(prefix)
                        .delimiter(delimiter)
                        .maxKeys(limit)
                        .encodingType(encoding)
                        .marker(marker)));
                assertThat(first).hasSizeLessThanOrEqualTo(second.size());
            }
            assertThat(first)
                    .flatMap(ListObjectsResponse::contents)
                    .map(S3Object::key)
                    .isEqualTo(keys);
            assertThat(first)
                    .flatMap(ListObjectsResponse::commonPrefixes)
                    .map(CommonPrefix::prefix)
                    .isEqualTo(prefixes);

            assertThat(s3
                            .listObjectVersionsPaginator(r -> r.bucket(bucket)
                                    .prefix(prefix)
                                    .delimiter(delimiter)
                                    .maxKeys(limit)
                                    .encodingType(encoding))
                            .versions()
                            .stream())
                    .map(ObjectVersion::key)
                    .isEqualTo(keys);
        }
    }

    @Test
    void aListingStartsAfterAnyName() {
        assertThat(s3
                        .listObjectsV2Paginator(
                                r -> r.bucket(bucket).startAfter("a/b/15").maxKeys(2))
                        .contents()
                        .stream())
                .map(S3Object::key)
                .isEqualTo(KEYS.subList(KEYS.indexOf("a/b/2"), KEYS.size()));
    }

    @Test
    void anEmptyPageIsNotTruncated() {
        ListObjectsV2Response page = s3.listObjectsV2(r -> r.bucket(bucket).maxKeys(0));
        assertThat(page.contents()).isEmpty();
        assertThat(page.isTruncated()).isFalse();
        assertThat(s3.listObjectsV2(r -> r.bucket(bucket).maxKeys(5000)).maxKeys())
                .isEqualTo(1000);
    }

    @Test
    void aKeyThatXmlCannotHoldIsListedUrlEncoded() throws IOException {
        server.put(bucket, "z\u0000\u0001", "");
        assertThat(s3.listObjectsV2(r -> r.bucket(bucket).prefix("z").encodingType(EncodingType.URL))
                        .contents())
                .map(S3Object::key)
                .containsExactly("z\u0000\u0001");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "max-keys=-1",
                "max-keys=many",
                "encoding-type=hex",
                "list-type=3",
                "continuation-token=stray&list-type=2",
                "prefix=a&prefix=b"
            })
    void aBadArgumentIsRefused(String query) throws IOException {
        assertThat(server.send(raw("GET", "?" + query)).outcome()).isEqualTo("400 InvalidArgument");
    }

    private static Optional<String> commonPrefix(String key, String prefix, String delimiter) {
        int found = delimiter.isEmpty() ? -1 : key.indexOf(delimiter, prefix.length());
        return found < 0 ? Optional.empty() : Optional.of(key.substring(0, found + delimiter.length()));
    }
}
