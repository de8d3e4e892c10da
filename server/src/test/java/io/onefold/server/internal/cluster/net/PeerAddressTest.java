package io.onefold.server.internal.cluster.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeerAddressTest {
    @ParameterizedTest
    @CsvSource({
        "10.0.0.1:7000, 10.0.0.1:7000",
        "' Node-1.Example.ORG:080\r', node-1.example.org:80",
        "store_1:0, store_1:0",
        "[0:0:0:0:0:0:0:1]:7000, [::1]:7000",
        "[2001:DB8:0:0::00A]:1, [2001:db8::a]:1",
        "[fe80::1%Eth0]:1, [fe80::1%Eth0]:1"
    })
    void hasOneSpelling(String typed, String normal) {
        assertThat(PeerAddress.parse(typed)).hasToString(normal).isEqualTo(PeerAddress.parse(normal));
    }

    @ParameterizedTest
    @CsvSource({
        "'', HOST:PORT", "node, HOST:PORT", ":7000, HOST:PORT", "[::1], HOST:PORT", "http://node:1, no scheme",
        "node:, the port", "node:65536, the port", "node:-1, the port", "::1:7000, brackets", "[node]:1, brackets",
        "[::g]:1, no IPv6", "10.0.0.256:1, neither", "10.1:1, neither", "010.0.0.1:1, neither", "a b:1, neither"
    })
    void saysWhatIsWrong(String typed, String hint) {
        assertThatThrownBy(() -> PeerAddress.parse(typed))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("'" + typed + "'")
                .hasMessageContaining(hint);
    }
}
