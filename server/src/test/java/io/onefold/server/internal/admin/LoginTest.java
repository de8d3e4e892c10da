package io.onefold.server.internal.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.objects.AccessKey;
import io.onefold.objects.Users;
import io.onefold.server.Fixtures;
import io.onefold.server.Node;
import io.onefold.server.internal.text.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoginTest extends NodeTestBase {
    private AdminPort.Reply logIn(AdminPort port, String body) throws IOException {
        return port.with("Content-Type", "application/json").send(Route.LOG_IN, body);
    }

    private AdminPort.Reply logIn(String body) throws IOException {
        return logIn(AdminPort.anonymous(node), body);
    }

    private AdminPort withCookie(AdminPort.Reply welcome) {
        return AdminPort.anonymous(node)
                .with(
                        "Cookie",
                        "other=1; " + welcome.headers().get("set-cookie").split(";", -1)[0]);
    }

    private AdminPort browser(AdminPort.Reply welcome) throws IOException {
        return withCookie(welcome)
                .with("Onefold-Proof", welcome.json().get("proof").asText());
    }

    @Test
    void theFirstKeysOrTheTokenOpenASessionUntilTheLogout() throws IOException {
        for (String claim : List.of(KEYS, "{\"token\": \" " + AdminPort.tokenIn(store) + "\\n\"}")) {
            AdminPort.Reply welcome = logIn(claim);
            AdminPort browser = browser(welcome);

            assertThat(welcome.headers().get("set-cookie"))
                    .contains("HttpOnly", "SameSite=Strict")
                    .doesNotContain("Secure");
            assertThat(browser.call(Route.USAGE).status()).isEqualTo(200);
            assertThat(browser.call(Route.LOG_OUT).headers().get("set-cookie")).contains("Max-Age=0");
            assertThat(browser.call(Route.USAGE).status()).isEqualTo(401);
        }
    }

    @Test
    void noOtherKeyDoes() throws IOException {
        AccessKey ofAnother = node.objects().users().add("another");
        AccessKey stored = node.objects().users().addKey(Users.FIRST);

        for (String claim : List.of(
                Json.write(new KeyBody(ofAnother.id(), ofAnother.secret())),
                Json.write(new KeyBody(stored.id(), stored.secret())),
                "{\"accessKey\": \"first\"}",
                "{\"token\": \"\"}")) {
            AdminPort.Reply refusal = logIn(claim);
            assertThat(refusal.status()).isEqualTo(401);
            assertThat(refusal.headers()).doesNotContainKey("set-cookie");
        }
        assertThat(logIn("{\"secretKey\": hidden}").body())
                .contains("InvalidArgument")
                .doesNotContain("hidden");
        assertThat(logIn(KEYS).status()).isEqualTo(200);
    }

    @Test
    void guessingIsBrakedButTheTokenStillWorks(@TempDir Path folder) throws IOException {
        try (Node other = Fixtures.startNode(folder)) {
            AdminPort port = AdminPort.anonymous(other);
            List<Integer> statuses = new ArrayList<>();
            for (int guess = 0; guess < 7; guess++) {
                statuses.add(logIn(port, KEYS).status());
            }

            assertThat(statuses).startsWith(401, 401, 401, 401, 401).contains(429);
            assertThat(logIn(port, "{\"token\": \"" + AdminPort.tokenIn(folder) + "\"}")
                            .status())
                    .isEqualTo(200);
        }
    }

    @Test
    void neitherHalfOfASessionIsEnoughForAnyRoute() throws IOException {
        AdminPort.Reply welcome = logIn(KEYS);
        String proof = welcome.json().get("proof").asText();
        String othersProof = logIn(KEYS).json().get("proof").asText();

        for (Route route :
                Arrays.stream(Route.values()).filter(Route::needsToken).toList()) {
            for (AdminPort half : List.of(
                    withCookie(welcome),
                    withCookie(welcome).with("Onefold-Proof", othersProof),
                    AdminPort.anonymous(node).with("Onefold-Proof", proof))) {
                assertThat(half.call(route).status()).as("%s", route).isEqualTo(401);
            }
            assertThat(withCookie(welcome).call(route, "proof", proof).status() == 401)
                    .as("%s refuses a proof in the query", route)
                    .isEqualTo(route != Route.GET_OBJECT);
        }
    }

    @Test
    void anotherOriginIsRefusedEvenOnThisHost() throws IOException {
        AdminPort browser = browser(logIn(KEYS));

        for (String origin : List.of(node.s3Url().toString(), "http://other.example", "null")) {
            assertThat(browser.with("Origin", origin)
                            .call(Route.PUT_BUCKET, "bucket", "forged")
                            .code())
                    .isEqualTo("CrossSite");
            assertThat(logIn(browser.with("Origin", origin), KEYS).code()).isEqualTo("CrossSite");
        }
        assertThat(browser.with("Content-Type", "text/plain")
                        .send(Route.LOG_IN, KEYS)
                        .status())
                .isEqualTo(400);
        assertThat(browser.with("Origin", node.adminUrl().toString())
                        .call(Route.GET_BUCKET, "bucket", "forged")
                        .code())
                .isEqualTo("NoSuchBucket");
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:8080, true",
        "192.0.2.7, true",
        "[::1]:9001, true",
        "Storage.Example., true",
        "other.example:9001, false",
        "127.0.0.1.other.example, false",
        "bucket.storage.example, false",
        "localhost@other.example, false"
    })
    void theConsoleAnswersOnlyUnderAddressesAndTheOperatorsNames(String host, boolean isAdmitted) throws IOException {
        AdminPort port = AdminPort.anonymous(node).with("Host", host);

        assertThat(logIn(port, KEYS).status()).isEqualTo(isAdmitted ? 200 : 403);
        assertThat(port.call(Route.PAGE).status()).isEqualTo(isAdmitted ? 200 : 403);
        assertThat(port.call(Route.READY).status()).isEqualTo(200);
        assertThat(admin.with("Host", host).call(Route.USAGE).status()).isEqualTo(200);
    }

    @Test
    void behindAProxyWithTlsTheCookieNeedsIt() throws IOException {
        AdminPort proxied =
                AdminPort.anonymous(node).with("Host", "storage.example").with("Origin", "https://storage.example");

        assertThat(logIn(proxied, KEYS).headers().get("set-cookie")).endsWith("; Secure");
    }

    @Test
    void onlyThePagesOwnFilesAreServed() throws IOException {
        AdminPort port = AdminPort.anonymous(node);

        assertThat(port.call(Route.PAGE).headers().get("content-security-policy"))
                .contains("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
        for (String name :
                List.of("", "../Asset.class", "%2e%2e/page/index.html", "../page/index.html", "app/none.js")) {
            assertThat(port.exchange("GET", Route.ASSETS + name, "").status())
                    .as(name)
                    .isEqualTo(404);
        }
    }
}
