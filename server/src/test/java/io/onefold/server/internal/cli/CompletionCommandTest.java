package io.onefold.server.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionCommandTest {
    private static final String SCRIPT =
            new Run.Shell().run("completion").succeeds().out();

    /** Prints what is offered for the last argument, or FILES where bash would fall back on file names. */
    private static final String TAB = """
            source "$0"
            compopt() { [[ $* == '+o default' ]] && files=; }
            [[ $(complete -p onefold) == *'-o default'* ]] && files=FILES
            COMP_WORDS=(onefold "$@") COMP_CWORD=$#
            _onefold
            echo "${COMPREPLY[*]:-$files}"
            """;

    @TempDir
    Path temp;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ver                       | verify
            help ver                  | verify
            serve --scr               | --scrub-interval
            parity create --sur       | --survive-files
            tier re                   | restore
            cluster re                | remove replace recover
            cluster --data remove st  | status
            cluster --data = here st  | status
            user --json rm            | rm rm-key
            gpu b                     | bench
            serve --log d             | debug
            serve --log-format =      | text json
            serve --log-format = j    | json
            user add r                | FILES
            put pho                   | FILES
            put tier re               | FILES
            put --data st             | FILES
            get backups/monday re     | FILES
            parity create --out pa    | FILES
            """)
    void bashOffersWhatFitsThere(String typed, String offered) throws Exception {
        Path script = Files.writeString(temp.resolve("script"), SCRIPT);
        List<String> command = new ArrayList<>(List.of("bash", "-c", TAB, script.toString()));
        command.addAll(List.of(typed.split(" ", -1)));
        Process bash = new ProcessBuilder(command).redirectErrorStream(true).start();

        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8)).isEqualTo(offered + "\n");
        assertThat(bash.waitFor()).isZero();
    }
}
