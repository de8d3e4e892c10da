package io.onefold.server.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.onefold.objects.AccessKey;
import io.onefold.objects.BucketSettings;
import io.onefold.objects.Users;
import io.onefold.server.Fixtures;
import io.onefold.server.internal.node.Credentials;
import io.onefold.server.internal.node.DataFolders;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class UserCommandTest extends CommandTestBase {
    private static final String SECRET = "s3cr3t/+=\\of-ann";

    private Optional<Users.Signer> signer(JsonNode key) throws IOException {
        return inJava(objects -> objects.users().signer(key.get("accessKey").asText()));
    }

    private JsonNode user(String action, String name) throws IOException {
        return onefold("user", action, name, "--json").succeeds().json();
    }

    @Test
    void showsTheSecretOnceAsACredentialsFile() throws IOException {
        Run added = onefold("user", "add", "ann").succeeds();
        Credentials pair = Credentials.parse(added.out());

        Optional<Users.Signer> signer = inJava(objects -> objects.users().signer(pair.accessKey()));
        assertThat(signer).contains(new Users.Signer("ann", new AccessKey(pair.accessKey(), pair.secretKey())));
        assertThat(added.err()).doesNotContain(pair.secretKey());
        assertThat(added.err().contains("made a new store")).isEqualTo(holder == Fixtures.Holder.COMMAND);
        assertThat(onefold("user", "list").succeeds().out())
                .containsSubsequence("ann  " + pair.accessKey(), "onefold")
                .doesNotContain(pair.secretKey());
        assertThat(onefold("user", "list", "--json").succeeds().out())
                .contains(pair.accessKey())
                .doesNotContain(pair.secretKey());
        onefold("user", "add", "ann").exits(1, "exists already");
    }

    @Test
    void keysAreAddedRevokedAndRotated() throws IOException {
        JsonNode first = user("add", "ann");
        JsonNode second = user("add-key", "ann");
        JsonNode third = user("add-key", "ann");
        assertThat(first.fieldNames()).toIterable().containsExactly("name", "id", "accessKey", "secretKey");

        onefold("user", "rm-key", "ann", first.get("accessKey").asText()).succeeds();
        assertThat(signer(first)).isEmpty();
        assertThat(signer(second)).isPresent();

        JsonNode rotated = user("rotate", "ann");
        assertThat(signer(second)).isEmpty();
        assertThat(signer(third)).isEmpty();
        assertThat(user("list", "ann").at("/users/0/accessKeys")).containsExactly(rotated.get("accessKey"));

        user("rm", "ann");
        assertThat(signer(rotated)).isEmpty();
        onefold("user", "rotate", "ann").exits(1, "there is no user 'ann'", "user list");
    }

    @Test
    void anOwnerAndTheFirstUserStay() throws IOException {
        user("add", "ann");
        inJava(objects -> objects.createBucket("hers", "ann", BucketSettings.defaults()));

        onefold("user", "rm", "ann").exits(1, "owns bucket 'hers'");
        onefold("user", "rm", "onefold").exits(1, "cannot be removed");
        onefold("user", "rotate", "onefold").exits(0, "the pair that serve starts with stays valid");
        assertThat(onefold("ls", "--json").json().at("/buckets/0/owner").asText())
                .isEqualTo("ann");
    }

    @Test
    void theFirstUsersPairIsNotGivenToAnother() throws IOException {
        user("add", "ann");
        Credentials.loadOrGenerate(DataFolders.of(store));
        onefold("user", "add-key", "ann", "--credentials-file", store.resolve(Credentials.FILE))
                .exits(1, "serve starts with");

        shell.environment = Map.of("ONEFOLD_ACCESS_KEY", "KEY");
        Path file = write("pair", new Credentials("KEY", SECRET).toFileContent());
        onefold("user", "add-key", "ann", "--credentials-file", file).exits(1, "serve starts with");
        assertThat(user("list", "ann").at("/users/0/accessKeys")).hasSize(1);
    }

    @Test
    void takesAGivenPairAsPeopleSaveIt() throws IOException {
        List<String> forms = List.of(
                "[default]\naws_access_key_id = KEY0\naws_secret_access_key = %s\n",
                "\uFEFFaws_access_key_id=KEY1 \r\n# aws_access_key_id=OLD\r\naws_secret_access_key=%s\r\n",
                "export AWS_ACCESS_KEY_ID=\"KEY2\"\nexport AWS_SECRET_ACCESS_KEY='%s'");
        for (int i = 0; i < forms.size(); i++) {
            Path file = write("pair", forms.get(i).formatted(SECRET));
            shell.in = new ByteArrayInputStream(Files.readAllBytes(file));
            Run run = onefold(
                    "user",
                    List.of("add", "add-key", "rotate").get(i),
                    "ann",
                    "--json",
                    "--credentials-file",
                    i == 0 ? "-" : file);

            assertThat(signer(run.succeeds().json()))
                    .contains(new Users.Signer("ann", new AccessKey("KEY" + i, SECRET)));
            assertThat(run.out() + run.err()).doesNotContain("s3cr3t");
        }
        assertThat(user("list", "ann").at("/users/0/accessKeys"))
                .map(JsonNode::asText)
                .containsExactly("KEY2");
    }

    @Test
    void noMistakeRepeatsTheSecret() throws IOException {
        user("add", "ann");
        String profile = "aws_access_key_id = KEY\naws_secret_access_key = " + SECRET + "\n";
        Path file = write("pair", profile);
        onefold("user", "add-key", "ann", "--credentials-file", file).succeeds();

        assertThat(List.of(
                        onefold("user", "add", "bob", "KEY", SECRET).exits(2, "--credentials-file"),
                        onefold("user", "add", "bob", "--secret-key", SECRET).exits(2, "no option"),
                        onefold("user", "add", SECRET).exits(1, "a user's name"),
                        onefold("user", "rm-key", "ann", SECRET).exits(1, "no such access key"),
                        onefold("user", "add", "bob", "--credentials-file", file)
                                .exits(1, "exists already"),
                        onefold("user", "add", "bob", "--credentials-file", write("two", profile + profile))
                                .exits(2, "and has 2"),
                        onefold("user", "add", "bob", "--credentials-file", write("bare", SECRET))
                                .exits(2, "and has 0")))
                .allSatisfy(run -> assertThat(run.out() + run.err()).doesNotContain("s3cr3t"));
        onefold("user", "list", "bob").exits(1, "there is no user");
    }
}
