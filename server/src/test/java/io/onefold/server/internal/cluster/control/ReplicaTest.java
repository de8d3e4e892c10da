package io.onefold.server.internal.cluster.control;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.onefold.core.StoreUnavailableException;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.core.internal.format.Bytes;
import io.onefold.core.internal.format.Id;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplicaTest {
    /** Were it to go on, Raft would take a snapshot of a wrong state and drop the log that an upgrade needs. */
    @ParameterizedTest
    @ValueSource(strings = {"{\"command\":\"Later\"}", "{\"command\":\"Fence\",\"later\":1}"})
    void whatANewerReleaseWroteStopsTheLog(String json) {
        Replica replica = new Replica(new Id(1, 2), Keyring.NONE);
        replica.apply(Bytes.of("{\"command\":\"Fence\"}".getBytes(UTF_8)));
        assertThat(replica.state().version()).isOne();

        assertThatThrownBy(() -> replica.apply(Bytes.of(json.getBytes(UTF_8)))).hasMessageContaining("newer Onefold");
        assertThatThrownBy(replica::requireFollowing).isInstanceOf(StoreUnavailableException.class);
        assertThat(replica.state().version()).isOne();
    }
}
