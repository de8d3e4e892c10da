package io.onefold.server.internal.console;

import io.onefold.server.internal.node.Credentials;
import io.onefold.server.internal.node.DataFolders;
import io.onefold.server.internal.node.History;
import io.onefold.server.internal.storage.EmbeddedStorage;
import io.onefold.server.internal.storage.JobKind;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What a node gives its console.
 *
 * @param firstKeys those that the server was started with, which log in
 * @param hostNames the names by which the operator has said that this server is reached
 * @param intervals the pause between the background runs of a job; zero if it is off
 */
public record ConsoleSetup(
        EmbeddedStorage storage,
        DataFolders folders,
        History history,
        Credentials firstKeys,
        URI s3Url,
        List<String> hostNames,
        Map<JobKind, Duration> intervals) {}
