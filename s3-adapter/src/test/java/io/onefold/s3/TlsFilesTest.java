package io.onefold.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.s3.internal.tls.TlsFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.util.List;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Certificates and keys as people have them, and as they are renewed. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TlsFilesTest {
    private Certificates certificates;
    private TestServer plain;
    private TlsFiles.Location one;
    private TlsFiles.Location two;

    @BeforeAll
    void prepare(@TempDir Path store, @TempDir Path folder) throws IOException {
        plain = new TestServer(store);
        certificates = new Certificates(folder);
        one = certificates.issue("one", Certificates.EC);
        two = certificates.issue("two", Certificates.EC);
    }

    @AfterAll
    void stop() throws IOException {
        plain.close();
    }

    @ParameterizedTest
    @CsvSource({
        "genpkey -algorithm RSA, PRIVATE KEY",
        "genrsa -traditional 2048, RSA PRIVATE KEY",
        "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256, PRIVATE KEY",
        "ecparam -genkey -name prime256v1, EC PRIVATE KEY",
        "ecparam -genkey -name secp384r1 -noout, EC PRIVATE KEY",
        "genpkey -algorithm ed25519, PRIVATE KEY"
    })
    void eachKindOfKeyServes(String command, String label) throws Exception {
        TlsFiles.Location pair = certificates.issue("kind", command);
        assertThat(certificates.read("kind.key")).contains("BEGIN " + label);
        try (S3Server server = start(pair.certificateChain(), pair.privateKey())) {
            assertThat(servedName(server)).isEqualTo("CN=kind");
        }
    }

    @Test
    void filesAreReadHoweverTheyWereSaved() throws Exception {
        String key = certificates.read("one.key");
        String chain = certificates.read("one.chain");
        for (byte[] both : List.of(
                (key + chain).getBytes(UTF_8),
                (chain.strip() + key.strip()).getBytes(UTF_8),
                ("\uFEFF" + chain + key).replace("\n", "\r\n").getBytes(UTF_8),
                ("\uFEFF" + chain + key).getBytes(StandardCharsets.UTF_16LE),
                (certificates.openssl("x509 -text -in one.crt") + chain + "Bag Attributes\n" + key.indent(4))
                        .getBytes(UTF_8))) {
            Path file = Files.write(certificates.write("both.pem", ""), both);
            try (S3Server server = start(file, file)) {
                assertThat(servedName(server)).isEqualTo("CN=one");
            }
        }
    }

    @Test
    void aPairThatCannotWorkIsExplained() throws IOException {
        Path chain = one.certificateChain();
        String key = certificates.read("one.key");
        assertRefused(chain, two.privateKey(), "two.key does not match the certificate");
        assertRefused(
                chain, certificates.issue("rsa", "genrsa -traditional 2048").privateKey(), "does not match");
        assertRefused(one.privateKey(), chain, "swapped");
        assertRefused(chain, chain, "holds a certificate and no private key");
        assertRefused(chain, chain.resolveSibling("missing.key"), "missing.key does not exist");
        assertRefused(chain, chain.getParent(), "cannot be read");
        assertRefused(chain, bad(""), "has no private key");
        assertRefused(chain, bad(key + certificates.read("two.key")), "more than one private key");
        assertRefused(chain, bad(key.substring(0, key.length() - 50)), "cut short");
        assertRefused(chain, bad(key.replace("KEY-----\nM", "KEY-----\n?")), "not Base64");
        assertRefused(chain, bad(key.replace("EC PRIVATE", "OPENSSH PRIVATE")), "wrong kind");
        for (String form : List.of("", " -traditional")) {
            assertRefused(
                    chain,
                    bad(certificates.openssl("pkey -in one.key -aes128 -passout pass:words" + form)),
                    "is encrypted");
        }
        assertRefused(
                bad(certificates.read("issuer.crt") + certificates.read("one.crt")), one.privateKey(), "wrong order");
        assertRefused(
                bad(certificates.read("one.crt") + certificates.read("two.crt")), one.privateKey(), "is not a chain");
    }

    @Test
    void aRenewalIsTakenUpWhenALinkIsSwapped(@TempDir Path mount) throws Exception {
        for (TlsFiles.Location pair : List.of(one, two)) {
            Path version = Files.createDirectory(mount.resolve(pair.privateKey().getFileName()));
            Files.copy(pair.certificateChain(), version.resolve("tls.crt"));
            Files.copy(pair.privateKey(), version.resolve("tls.key"));
        }
        Path data = Files.createSymbolicLink(mount.resolve("..data"), Path.of("one.key"));
        try (S3Server server = start(data.resolve("tls.crt"), data.resolve("tls.key"));
                RawConnection earlier = new RawConnection(connect(server))) {
            assertThat(servedName(server)).isEqualTo("CN=one");
            Files.move(
                    Files.createSymbolicLink(mount.resolve("next"), Path.of("two.key")),
                    data,
                    StandardCopyOption.ATOMIC_MOVE);
            for (int i = 0; i < 300 && !servedName(server).equals("CN=two"); i++) {
                Thread.sleep(100);
            }
            assertThat(servedName(server)).isEqualTo("CN=two");
            assertThat(earlier.send(new RawRequest("GET", "/").whole()).read().status())
                    .isEqualTo(200);
        }
    }

    @Test
    void aRenewalThatIsHalfDoneKeepsTheOldPairAndIsLoggedOnce() throws IOException {
        String newChain = certificates.read("two.chain");
        TlsFiles files = new TlsFiles(new TlsFiles.Location(
                certificates.write("live.crt", certificates.read("one.chain")),
                certificates.write("live.key", certificates.read("one.key"))));
        Object old = files.context();
        try (CapturedLog log = new CapturedLog()) {
            for (String written : List.of(newChain.substring(0, newChain.length() - 99), newChain)) {
                certificates.write("live.crt", written);
                files.refresh();
                files.refresh();
                assertThat(files.context()).isSameAs(old);
            }
            certificates.write("live.key", certificates.read("two.key"));
            files.refresh();
            files.refresh();
            assertThat(files.context()).isNotSameAs(old);
            assertThat(log.text().lines())
                    .satisfiesExactly(
                            line -> assertThat(line).contains("WARN", "cut short"),
                            line -> assertThat(line).contains("WARN", "does not match"),
                            line -> assertThat(line).contains("INFO", "Reloaded"));
        }
    }

    private Path bad(String text) throws IOException {
        return certificates.write("bad.pem", text);
    }

    private void assertRefused(Path chain, Path key, String cause) {
        assertThatThrownBy(() -> start(chain, key).close())
                .isInstanceOf(IOException.class)
                .hasMessageContaining(cause);
    }

    private S3Server start(Path chain, Path key) throws IOException {
        return TestServer.builder(plain.objects).tls(chain, key).start();
    }

    private SSLSocket connect(S3Server server) throws IOException, GeneralSecurityException {
        SSLSocket socket = (SSLSocket) certificates
                .newClient()
                .getSocketFactory()
                .createSocket(server.address().getAddress(), server.address().getPort());
        socket.startHandshake();
        return socket;
    }

    private String servedName(S3Server server) throws IOException, GeneralSecurityException {
        try (SSLSocket socket = connect(server)) {
            return socket.getSession().getPeerPrincipal().getName();
        }
    }
}
