package io.onefold.tiering.internal.spark;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.onefold.core.Secret;
import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.cloud.CloudAddress;
import io.onefold.tiering.internal.cloud.S3Cloud;
import io.onefold.tiering.internal.dedup.SharedBatch;
import io.onefold.tiering.internal.flow.Flow;
import io.onefold.tiering.internal.format.Vault;
import io.onefold.tiering.internal.gc.BatchGc;
import io.onefold.tiering.internal.gc.GcOptions;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Opening;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code spark-submit} runs. A failure is thrown, which is how Spark learns of it. */
@Command(
        name = "onefold-spark.jar",
        description = "Runs 'onefold tier batch' or 'onefold tier gc' on Spark, and prints its JSON report.")
public final class SparkJob {
    private static final Logger LOG = LoggerFactory.getLogger(SparkJob.class);

    enum Action {
        BATCH,
        GC
    }

    @Parameters(paramLabel = "batch|gc")
    private Action action = Action.BATCH;

    @Option(names = "--cloud", required = true, paramLabel = "s3://BUCKET/PREFIX")
    private String url = "";

    @Option(names = "--endpoint", paramLabel = "URL")
    private String endpoint = "";

    @Option(names = "--key-file", paramLabel = "FILE", description = "Or a passphrase in ONEFOLD_PASSPHRASE.")
    private @Nullable Path keyFile;

    @Option(names = "--strategy", paramLabel = "expiry|payback|empty")
    private @Nullable String strategy;

    @Option(names = "--days", paramLabel = "T")
    private @Nullable Integer days;

    @Option(names = "--inside-cloud")
    private boolean insideCloud;

    @Option(names = "--dry-run")
    private boolean dryRun;

    @Option(
            names = "--partition-blocks",
            paramLabel = "N",
            description = "A task takes up to 600 bytes for each (default: 262144).")
    private int partitionBlocks = 1 << 18;

    private SparkJob() {}

    public static void main(String[] args) throws IOException {
        SparkJob job = new SparkJob();
        CommandLine parser = new CommandLine(job).setCaseInsensitiveEnumValuesAllowed(true);
        try {
            parser.parseArgs(args);
            if (job.partitionBlocks < 1 || (job.dryRun && job.action != Action.GC)) {

                throw new CommandLine.ParameterException(
                        parser, "--partition-blocks must be positive, and only gc has a dry run");
            }
        } catch (CommandLine.ParameterException e) {
            throw new IllegalArgumentException(e.getMessage() + "\n" + parser.getUsageMessage(), e);
        }
        System.out.println(new ObjectMapper().writeValueAsString(job.run()));
    }

    private Object run() throws IOException {
        CloudAddress address = CloudAddress.parse(url, endpoint);
        GcOptions options = GcOptions.parse(strategy, days, insideCloud);
        Secret secret = keyFile != null
                ? Secret.keyFile(keyFile)
                : Optional.ofNullable(System.getenv("ONEFOLD_PASSPHRASE"))
                        .map(Secret::passphrase)
                        .orElse(null);
        try (Cloud cloud = new S3Cloud(address, null);
                JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("onefold tier " + action))) {
            OpenTier tier = Opening.of(cloud)
                    .telling(LOG::info)
                    .on(new Flow.Engine() {
                        @Override
                        public Flow start(Vault vault) {
                            return new SparkFlow(spark, StepTask.Access.of(address, vault));
                        }

                        @Override
                        public int partitionBlocks() {
                            return partitionBlocks;
                        }
                    })
                    .unlock(secret);
            if (action == Action.BATCH) {
                return new SharedBatch(tier).run();
            }
            BatchGc gc = options.on(tier);
            return dryRun ? gc.dryRun() : gc.run();
        }
    }
}
