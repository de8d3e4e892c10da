package io.onefold.s3;

import io.onefold.objects.AccessKey;
import java.io.IOException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** Adds the user "walker", whose requests are written by hand. */
abstract class RawAccessTestBase extends SharedServerTestBase {
    static final String WALKER = "walker";
    private static final AccessKey WALKERS_KEY = new AccessKey("walkers-key", TestServer.SECRET_KEY);

    @BeforeAll
    void addWalker() throws IOException {
        server.objects.users().add(WALKER);
    }

    @BeforeEach
    void giveWalkerItsKey() throws IOException {
        server.objects.users().replaceKeys(WALKER, WALKERS_KEY);
    }

    /** A signature covers the secret, which the two users share, and not the key's id. */
    static String asWalker(String signed) {
        return signed.replace("Credential=" + TestServer.ACCESS_KEY, "Credential=" + WALKERS_KEY.id());
    }

    static String asNobody(String signed) {
        return signed.replaceFirst("Authorization: .*\r\n", "");
    }

    String walker(RawRequest request) throws IOException {
        return server.send(asWalker(request.whole())).outcome();
    }

    String allowWalker(String actions) {
        return statement("Allow", WALKER, actions, "");
    }
}
