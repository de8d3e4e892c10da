package io.onefold.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.server.internal.admin.RemoteStorage;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.storage.Accounts;
import io.onefold.server.internal.storage.IssuedKey;
import io.onefold.server.internal.storage.Storage;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the admin API does to a user's keys, as an S3 client sees it. */
class RevocationTest {
    @TempDir
    Path store;

    @Test
    void eachChangeHoldsFromTheNextRequestOn() throws Exception {
        try (Node node = Fixtures.startNode(store);
                Storage admin = RemoteStorage.connect(DataFolders.of(store)).orElseThrow();
                HttpClient http = HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .build()) {
            Accounts accounts = admin.accounts();
            IssuedKey first = accounts.add("ann", null);
            IssuedKey second = accounts.addKey("ann", null);
            assertThat(listBuckets(http, node, first)).isEqualTo(200);
            assertThat(listBuckets(http, node, second)).isEqualTo(200);

            accounts.revokeKey("ann", first.accessKey());
            assertThat(listBuckets(http, node, first)).isEqualTo(403);
            assertThat(listBuckets(http, node, second)).isEqualTo(200);

            IssuedKey third = accounts.rotate("ann", null);
            assertThat(listBuckets(http, node, second)).isEqualTo(403);
            assertThat(listBuckets(http, node, third)).isEqualTo(200);

            accounts.remove("ann");
            assertThat(listBuckets(http, node, third)).isEqualTo(403);
        }
    }

    /** The status of a request with a signature of version 2, which takes the fewest lines. */
    private static int listBuckets(HttpClient http, Node node, IssuedKey key) throws Exception {
        String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(ZonedDateTime.now(ZoneOffset.UTC));
        Mac mac = Mac.getInstance("HmacSHA1");
        mac.init(new SecretKeySpec(key.secretKey().getBytes(UTF_8), "HmacSHA1"));
        String signature =
                Base64.getEncoder().encodeToString(mac.doFinal(("GET\n\n\n" + date + "\n/").getBytes(UTF_8)));
        HttpRequest request = HttpRequest.newBuilder(node.s3Url().resolve("/"))
                .header("Date", date)
                .header("Authorization", "AWS " + key.accessKey() + ":" + signature)
                .build();
        return http.send(request, BodyHandlers.discarding()).statusCode();
    }
}
