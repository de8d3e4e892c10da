package io.onefold.server.internal.cluster.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.internal.format.Bytes;
import io.onefold.server.internal.cluster.net.Network.Service;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;

/** The raw connections here follow docs/protocol.md, and share no code with the handshake. */
class HandshakeTest extends NetworkTestBase {
    private static final byte[] STORAGE_HEAD = {'O', 'F', 'L', 'D', 0, 1, 3, 0};

    @Test
    void aWrongSecretAndAnotherVersionAreToldApart() throws IOException {
        PeerNetwork a = node();
        PeerNetwork stranger = node(ANY_PORT, ClusterSecret.of("the secret of another cluster"), Limits.STANDARD);
        PeerNetwork newer = node(new Limits(2, Duration.ofSeconds(1), 12, 600, PATIENT, 256, 1 << 20, 4, 1 << 20));
        for (int i = 0; i < 2; i++) {
            Throwable secret = failureOf(call(a, stranger, Service.STORAGE, Bytes.EMPTY));
            assertThat(secret).hasMessageContaining("ONEFOLD_CLUSTER_SECRET");
            assertThat(PeerRefusedException.behind(secret).orElseThrow().reason())
                    .isEqualTo(PeerRefusedException.Reason.WRONG_SECRET);
            Throwable version = failureOf(call(a, newer, Service.STORAGE, Bytes.EMPTY));
            assertThat(version).hasMessageContaining("version 2").hasMessageContaining("version 1");
            assertThat(PeerRefusedException.behind(version).orElseThrow().reason())
                    .isEqualTo(PeerRefusedException.Reason.OTHER_VERSION);
        }
        assertThat(stranger.traffic().received(Service.STORAGE).messages()).isZero();
    }

    @Test
    void marginsAreNoPartOfASecret() throws GeneralSecurityException {
        assertThat(ClusterSecret.of("\uFEFF a secret for the tests\r\n").sign()).isEqualTo(SECRET.sign());
        assertThatThrownBy(() -> ClusterSecret.of("fifteen letters \r"))
                .hasMessageContaining("fewer than 16")
                .hasMessageContaining("openssl rand");
        assertThatThrownBy(() -> ClusterSecret.of(null)).hasMessageContaining("is not set");
    }

    @Test
    void aCallerWrittenFromTheManualIsServedUntilItBreaksTheLimit() throws Exception {
        byte[] key = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                .generateSecret(new PBEKeySpec(
                        "a secret for the tests".toCharArray(),
                        bytes("onefold cluster secret").toArray(),
                        200_000,
                        256))
                .getEncoded();
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        SSLSocket socket = connect(node());
        DataOutputStream out = new DataOutputStream(socket.getOutputStream());
        DataInputStream in = new DataInputStream(socket.getInputStream());
        out.write(STORAGE_HEAD);
        out.write(mac.doFinal(signedText('C', STORAGE_HEAD, socket)));
        byte[] head = in.readNBytes(8);
        assertThat(head).containsExactly('O', 'F', 'L', 'D', 0, 1, 0, 0);
        assertThat(in.readNBytes(32)).isEqualTo(mac.doFinal(signedText('L', head, socket)));

        out.write(HexFormat.of().parseHex("00000002" + "01" + "0000000000000007" + "cafe"));
        byte[] header;
        do {
            header = in.readNBytes(13);
        } while (header[4] == 0);
        assertThat(header).asHexString().isEqualTo("00000002" + "02" + "0000000000000007");
        assertThat(in.readNBytes(2)).asHexString().isEqualTo("CAFE");

        out.write(HexFormat.of().parseHex("01000001" + "01" + "0000000000000008"));
        assertThat(Bytes.of(in.readAllBytes()).isAllZero())
                .as("nothing but heartbeats")
                .isTrue();
    }

    @Test
    void aProofForOtherKeysOrTheOtherRoleGetsNothing() throws Exception {
        PeerNetwork node = node();
        SSLSocket first = connect(node);
        SSLSocket second = connect(node);
        Map<SSLSocket, byte[]> proofs = Map.of(
                first, SECRET.sign(signedText('L', STORAGE_HEAD, first)),
                second, SECRET.sign(signedText('C', STORAGE_HEAD, first)));
        for (SSLSocket socket : List.of(first, second)) {
            socket.getOutputStream()
                    .write(ByteBuffer.allocate(53)
                            .put(STORAGE_HEAD)
                            .put(proofs.get(socket))
                            .putInt(0)
                            .put((byte) 1)
                            .array());
            assertThat(socket.getInputStream().readAllBytes())
                    .isEqualTo(Arrays.copyOf(new byte[] {'O', 'F', 'L', 'D', 0, 1, 0, 1}, 40));
        }
        assertThat(node.traffic().received(Service.STORAGE).messages()).isZero();
    }

    @Test
    void aListenerThatAcceptsWithoutTheSecretIsSentNoRequest() throws Exception {
        ServerSocket listener = closing(new EphemeralTls()
                .context()
                .getServerSocketFactory()
                .createServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        CompletableFuture<Bytes> call =
                node().call("127.0.0.1:" + listener.getLocalPort(), Service.STORAGE, bytes("private"), PATIENT);
        SSLSocket socket = closing((SSLSocket) listener.accept());
        socket.setNeedClientAuth(true);
        byte[] reflected = socket.getInputStream().readNBytes(40);
        reflected[6] = 0;
        socket.getOutputStream().write(reflected);

        assertThat(PeerRefusedException.behind(failureOf(call))).isPresent();
        assertThat(socket.getInputStream().readAllBytes()).isEmpty();
    }

    @Test
    void onlyTls13IsSpoken() throws IOException {
        PeerNetwork node = node();
        SSLSocket socket = closing((SSLSocket) new EphemeralTls()
                .context()
                .getSocketFactory()
                .createSocket(InetAddress.getLoopbackAddress(), node.address().port()));
        socket.setEnabledProtocols(new String[] {"TLSv1.2"});
        assertThatThrownBy(socket::startHandshake).isInstanceOf(SSLException.class);
    }

    @Test
    void strangersAreBoundedInNumberAndTime() throws IOException {
        Duration never = Duration.ofHours(1);
        PeerNetwork crowded = node(new Limits(1, Duration.ofSeconds(1), 12, 600, never, 1, 1 << 20, 4, 1 << 20));
        SSLSocket squatter = connect(crowded);
        assertThat(echo(node(), crowded.address(), "let in")).isEqualTo("let in");
        assertThat(squatter.getInputStream().read()).isEqualTo(-1);

        PeerNetwork hasty =
                node(new Limits(1, Duration.ofSeconds(1), 12, 600, Duration.ofMillis(50), 9, 1 << 20, 4, 1 << 20));
        Socket mute = closing(
                new Socket(InetAddress.getLoopbackAddress(), hasty.address().port()));
        assertThat(mute.getInputStream().readAllBytes().length)
                .as("at most an alert")
                .isLessThan(32);
    }

    @Test
    void aRepeatedFaultIsLoggedOnce() {
        Complaints complaints = new Complaints();
        assertThat(Stream.of("a", "a", "b", "a").map(complaints::isDue)).containsExactly(true, false, true, false);
    }

    private SSLSocket connect(PeerNetwork node) throws IOException {
        SSLSocket socket = closing((SSLSocket) new EphemeralTls()
                .context()
                .getSocketFactory()
                .createSocket(InetAddress.getLoopbackAddress(), node.address().port()));
        socket.setSoTimeout((int) PATIENT.toMillis());
        socket.startHandshake();
        return socket;
    }

    private static byte[] signedText(char role, byte[] head, SSLSocket caller)
            throws IOException, GeneralSecurityException {
        MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
        return ByteBuffer.allocate(73)
                .put((byte) role)
                .put(head)
                .put(sha256.digest(caller.getSession().getLocalCertificates()[0].getEncoded()))
                .put(sha256.digest(caller.getSession().getPeerCertificates()[0].getEncoded()))
                .array();
    }
}
