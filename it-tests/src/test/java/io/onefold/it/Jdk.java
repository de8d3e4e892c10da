package io.onefold.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Compiles and runs programs with the JDK that runs the tests. */
final class Jdk {
    /** Only a hang takes this long. */
    static final long PATIENCE_SECONDS = 120;

    record Outcome(int status, String out, String err) {
        /** The output of a program that must have succeeded. */
        String output() {
            assertThat(status).as("exit status, after: %s", err).isZero();
            return out;
        }
    }

    private Jdk() {}

    static void compile(Path target, String classPath, Path... sources) {
        String[] arguments = Stream.concat(
                        Stream.of("-proc:none", "-d", target.toString(), "-cp", classPath),
                        Stream.of(sources).map(Path::toString))
                .toArray(String[]::new);
        var messages = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, messages, messages, arguments);
        assertThat(status).as(messages.toString(UTF_8)).isZero();
    }

    /** A JVM whose temporary files, such as the native libraries of one that is killed, stay in {@code folder}. */
    static ProcessBuilder java(Path folder, List<String> options, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-Xmx256m", "-Djava.io.tmpdir=" + folder, "--enable-native-access=ALL-UNNAMED"));
        command.addAll(options);
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command).directory(folder.toFile());
    }

    static Outcome run(ProcessBuilder program) throws IOException, InterruptedException {
        Path out = Files.createTempFile(program.directory().toPath(), "out", ".log");
        Path err = Files.createTempFile(program.directory().toPath(), "err", ".log");
        Process process =
                program.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
        try {
            return new Outcome(awaitExit(process), Files.readString(out), Files.readString(err));
        } finally {
            process.destroyForcibly();
        }
    }

    static int awaitExit(Process process) throws InterruptedException {
        assertThat(process.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS))
                .as("the process ends")
                .isTrue();
        return process.exitValue();
    }
}
