package io.onefold.tiering.internal.format;

import java.util.HexFormat;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names of the tier's objects. All but the manifest's and the inbox's have the number of the job that wrote them,
 * which no other job gets, so no name is used twice.
 */
public final class Ids {
    public static final String MANIFEST = "manifest";
    public static final String METADATA = "meta/";
    public static final String DATA = "data/";
    public static final String INBOX = "inbox/";

    public static final int MAX_JOB = (1 << 27) - 1;
    public static final int MAX_PARTS = 1 << 20;

    /** The most entries in a page of a recipe, and so the most blocks. */
    public static final int PAGE_ENTRIES = 1 << 16;

    private static final int MAX_CONTAINERS_OF_A_PART = 1 << 15;
    private static final Pattern JOB_FOLDER = Pattern.compile(METADATA + "([0-7][0-9a-f]{6})/.*");
    private static final Pattern INBOX_OBJECT =
            Pattern.compile(INBOX + "(probe-[0-9a-f]{32}|[0-9a-f]{32}/[0-9a-f]{32}/[\\w-]+)");
    private static final Pattern CONTAINER = Pattern.compile(DATA + "([0-7][0-9a-f]{15})");

    private Ids() {}

    /** A page of recipes keeps the id that its batch gave it. */
    public static long page(int job, int number) {
        return (long) job * MAX_PARTS + Objects.checkIndex(number, MAX_PARTS);
    }

    /** Names an entry or a block of a page. A file's entries have consecutive positions, also across pages. */
    public static long position(long page, int index) {
        return page * PAGE_ENTRIES + index;
    }

    public static long pageAt(long position) {
        return position / PAGE_ENTRIES;
    }

    public static int indexAt(long position) {
        return (int) (position % PAGE_ENTRIES);
    }

    /** The page's number within its batch. */
    public static int numberOf(long page) {
        return (int) (page % MAX_PARTS);
    }

    /** The id of the {@code number}th container that one part of a job fills. */
    public static long container(int job, int part, int number, boolean cold) {
        return position(page(job, part), 2 * Objects.checkIndex(number, MAX_CONTAINERS_OF_A_PART) + (cold ? 1 : 0));
    }

    /** The {@code number} that {@link #container} was given. */
    public static int numberInPart(long container) {
        return indexAt(container) / 2;
    }

    public static boolean isCold(long container) {
        return container % 2 == 1;
    }

    /** The job that made a container, or that gave a position. */
    public static int jobOf(long id) {
        return (int) (pageAt(id) / MAX_PARTS);
    }

    public static String containerName(long container) {
        return DATA + HexFormat.of().toHexDigits(container);
    }

    public static String containersOf(int job) {
        return DATA + "%07x".formatted(job);
    }

    /** Empty for a name that the tier never gives, such as somebody else's file. */
    public static OptionalLong containerNamed(String name) {
        return hexIn(CONTAINER.matcher(name));
    }

    public static OptionalLong jobOfMetadata(String name) {
        return hexIn(JOB_FOLDER.matcher(name));
    }

    public static boolean isOfTheInbox(String name) {
        return INBOX_OBJECT.matcher(name).matches();
    }

    private static OptionalLong hexIn(Matcher name) {
        return name.matches() ? OptionalLong.of(Long.parseLong(name.group(1), 16)) : OptionalLong.empty();
    }

    public static String index(int job, int bucket) {
        return metadata(job, "index-", bucket);
    }

    public static String catalog(int job, int number) {
        return metadata(job, "catalog-", number);
    }

    public static String containerList(int job, int number) {
        return metadata(job, "containers-", number);
    }

    public static String recipe(int job, long page) {
        return metadata(job, "recipe-", page);
    }

    /** What a batch needs only until it ends. */
    public static String scaffold(int job) {
        return METADATA + "%07x/batch/".formatted(job);
    }

    public static String plan(int job) {
        return scaffold(job) + "plan";
    }

    /** How the names start of the empty objects by which a site shows that it is still uploading. */
    public static String pulses(int job) {
        return scaffold(job) + "pulse-";
    }

    public static String order(int job, int pageNumber) {
        return scaffold(job) + "order-" + Integer.toHexString(pageNumber);
    }

    /** What a batch adds to the needs of blocks that get no new copy. */
    public static String reuses(int job, int bucket) {
        return scaffold(job) + "reuses-" + Integer.toHexString(bucket);
    }

    public static String additions(int job, int bucket) {
        return scaffold(job) + "additions-" + Integer.toHexString(bucket);
    }

    private static String metadata(int job, String kind, long number) {
        return METADATA + "%07x/%s%x".formatted(job, kind, number);
    }
}
