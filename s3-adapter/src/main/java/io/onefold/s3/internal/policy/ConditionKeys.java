package io.onefold.s3.internal.policy;

import static io.onefold.s3.internal.policy.Action.ABORT_MULTIPART_UPLOAD;
import static io.onefold.s3.internal.policy.Action.BYPASS_GOVERNANCE_RETENTION;
import static io.onefold.s3.internal.policy.Action.DELETE_OBJECT;
import static io.onefold.s3.internal.policy.Action.DELETE_OBJECT_VERSION;
import static io.onefold.s3.internal.policy.Action.LIST_BUCKET;
import static io.onefold.s3.internal.policy.Action.LIST_BUCKET_MULTIPART_UPLOADS;
import static io.onefold.s3.internal.policy.Action.LIST_BUCKET_VERSIONS;
import static io.onefold.s3.internal.policy.Action.LIST_MULTIPART_UPLOAD_PARTS;
import static io.onefold.s3.internal.policy.Action.PUT_BUCKET_ACL;
import static io.onefold.s3.internal.policy.Action.PUT_OBJECT;
import static io.onefold.s3.internal.policy.Action.PUT_OBJECT_ACL;
import static io.onefold.s3.internal.policy.Action.PUT_OBJECT_LEGAL_HOLD;
import static io.onefold.s3.internal.policy.Action.PUT_OBJECT_RETENTION;
import static io.onefold.s3.internal.policy.Action.PUT_OBJECT_TAGGING;
import static io.onefold.s3.internal.policy.Action.PUT_OBJECT_VERSION_ACL;
import static io.onefold.s3.internal.policy.Action.PUT_OBJECT_VERSION_TAGGING;

import io.netty.util.NetUtil;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Every condition key that Onefold knows, with the actions that have it. */
final class ConditionKeys {
    static final String SOURCE_IP = "aws:SourceIp";
    static final String COPY_SOURCE = "s3:x-amz-copy-source";
    static final String ANONYMOUS = "anonymous";
    static final Set<String> NAMING_THE_CALLER =
            Set.of("aws:username", "aws:userid", "aws:PrincipalAccount", "aws:PrincipalArn");

    private static final String EXISTING_TAG = "s3:ExistingObjectTag/";
    private static final String REQUEST_TAG = "s3:RequestObjectTag/";
    /** Only keys with short values, besides the tags: a header could blow a pattern up a thousandfold. */
    private static final List<String> VARIABLES = List.of(
            "aws:username",
            "aws:userid",
            "aws:PrincipalAccount",
            "aws:PrincipalType",
            SOURCE_IP,
            "aws:SecureTransport",
            "aws:CurrentTime",
            "aws:EpochTime");

    private static final Set<Action> ALL = EnumSet.allOf(Action.class);
    private static final Set<Action> WRITE = EnumSet.of(PUT_OBJECT);
    private static final Set<Action> LIST = EnumSet.of(LIST_BUCKET, LIST_BUCKET_VERSIONS);
    private static final Set<Action> ANY_LIST =
            EnumSet.of(LIST_BUCKET, LIST_BUCKET_VERSIONS, LIST_BUCKET_MULTIPART_UPLOADS);
    private static final Set<Action> SET_ACL =
            EnumSet.of(PUT_OBJECT, PUT_OBJECT_ACL, PUT_OBJECT_VERSION_ACL, PUT_BUCKET_ACL);
    private static final Set<Action> SET_TAGS = EnumSet.of(PUT_OBJECT, PUT_OBJECT_TAGGING, PUT_OBJECT_VERSION_TAGGING);
    private static final Set<Action> SET_LOCK =
            EnumSet.of(PUT_OBJECT, PUT_OBJECT_RETENTION, PUT_OBJECT_LEGAL_HOLD, BYPASS_GOVERNANCE_RETENTION);
    private static final Set<Action> BLIND_TO_TAGS = EnumSet.of(
            PUT_OBJECT,
            DELETE_OBJECT,
            DELETE_OBJECT_VERSION,
            BYPASS_GOVERNANCE_RETENTION,
            ABORT_MULTIPART_UPLOAD,
            LIST_MULTIPART_UPLOAD_PARTS);
    private static final Set<Action> SEE_TAGS = onObjects(action -> !BLIND_TO_TAGS.contains(action));
    private static final Set<Action> ON_VERSIONS =
            onObjects(action -> action.policyName().contains("Version"));

    private static final Map<String, ConditionKey> KEYS = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    static {
        caller("aws:username", List.of(), List::of);
        caller("aws:userid", List.of(ANONYMOUS), List::of);
        caller("aws:PrincipalAccount", List.of(ANONYMOUS), List::of);
        caller("aws:PrincipalArn", List.of(), Principals::arns);
        caller("aws:PrincipalType", List.of("Anonymous"), user -> List.of("User"));
        caller("aws:PrincipalIsAWSService", List.of(), user -> List.of("false"));
        fact("aws:ViaAWSService", ALL, facts -> false);

        fact(SOURCE_IP, ALL, facts -> NetUtil.toAddressString(facts.sourceAddress()));
        fact("aws:SecureTransport", ALL, Facts::isSecure);
        fact("aws:CurrentTime", ALL, facts -> facts.now().truncatedTo(ChronoUnit.SECONDS));
        fact("aws:EpochTime", ALL, facts -> facts.now().getEpochSecond());
        fact("aws:Referer", ALL, facts -> RequestValues.header(facts, "referer"));
        fact("aws:UserAgent", ALL, facts -> RequestValues.header(facts, "user-agent"));
        fact("s3:TlsVersion", ALL, RequestValues::tlsVersion);
        fact("s3:signatureversion", ALL, Facts::signatureVersion);
        fact("s3:authType", ALL, Facts::authType);
        fact("s3:signatureAge", ALL, RequestValues::signatureAgeMillis);
        fact("s3:x-amz-content-sha256", ALL, RequestValues::contentSha256);

        fact("s3:prefix", ANY_LIST, facts -> facts.query("prefix"));
        fact("s3:delimiter", ANY_LIST, facts -> facts.query("delimiter"));
        fact("s3:max-keys", LIST, facts -> RequestValues.unlessEmpty(facts.query("max-keys")));
        fact("s3:VersionId", ON_VERSIONS, Facts::versionId);

        header("x-amz-acl", SET_ACL);
        for (String permission : List.of("read", "write", "read-acp", "write-acp", "full-control")) {
            header("x-amz-grant-" + permission, SET_ACL);
        }
        header("x-amz-metadata-directive", WRITE);
        header("x-amz-server-side-encryption", WRITE);
        header("x-amz-server-side-encryption-aws-kms-key-id", WRITE);
        header("x-amz-server-side-encryption-customer-algorithm", WRITE);
        header("x-amz-storage-class", WRITE);
        header("x-amz-website-redirect-location", WRITE);
        fact("s3:if-none-match", WRITE, RequestValues::ifNoneMatch);
        header("if-match", EnumSet.of(PUT_OBJECT, DELETE_OBJECT, DELETE_OBJECT_VERSION));
        fact(COPY_SOURCE, WRITE, RequestValues::copySource);
        fact("s3:ObjectCreationOperation", WRITE, RequestValues::createsObject);
        add(
                "s3:RequestObjectTagKeys",
                SET_TAGS,
                attempt -> List.copyOf(attempt.facts().requestTags().keySet()));

        fact("s3:object-lock-mode", SET_LOCK, Facts::requestedLockMode);
        fact("s3:object-lock-legal-hold", SET_LOCK, Facts::requestedLegalHold);
        fact(
                "s3:object-lock-retain-until-date",
                SET_LOCK,
                facts -> facts.requestedRetainUntil().orElse(null));
        fact("s3:object-lock-remaining-retention-days", SET_LOCK, RequestValues::remainingRetentionDays);
    }

    private interface Fact {
        @Nullable
        Object of(Facts facts);
    }

    private ConditionKeys() {}

    static ConditionKey named(String name) throws Malformed {
        ConditionKey key = find(name);
        if (key == null) {
            throw Malformed.naming(name, "The condition key %s is not supported.");
        }
        return key;
    }

    static ConditionKey variable(String name) throws Malformed {
        ConditionKey key = find(name);
        if (key == null || (KEYS.containsKey(name) && !VARIABLES.contains(key.name()))) {
            throw Malformed.naming(name, "The variable %s is not supported.");
        }
        return key;
    }

    private static @Nullable ConditionKey find(String name) {
        String family = name.substring(0, name.indexOf('/') + 1);
        String tag = name.substring(family.length());
        if (family.equalsIgnoreCase(EXISTING_TAG) && !tag.isEmpty()) {
            return new ConditionKey(
                    name, SEE_TAGS, attempt -> RequestValues.tag(attempt.facts().existingTags(), tag));
        }
        if (family.equalsIgnoreCase(REQUEST_TAG) && !tag.isEmpty()) {
            return new ConditionKey(
                    name, SET_TAGS, attempt -> RequestValues.tag(attempt.facts().requestTags(), tag));
        }
        return KEYS.get(name);
    }

    private static void caller(String name, List<String> ifAnonymous, Function<String, List<String>> ofUser) {
        add(name, ALL, attempt -> attempt.user().isEmpty() ? ifAnonymous : ofUser.apply(attempt.user()));
    }

    private static void header(String name, Set<Action> actions) {
        fact("s3:" + name, actions, facts -> RequestValues.unlessEmpty(RequestValues.header(facts, name)));
    }

    private static void fact(String name, Set<Action> actions, Fact fact) {
        add(name, actions, attempt -> {
            Object value = fact.of(attempt.facts());
            return value == null ? List.of() : List.of(value.toString());
        });
    }

    private static void add(String name, Set<Action> actions, Function<Attempt, List<String>> source) {
        KEYS.put(name, new ConditionKey(name, actions, source));
    }

    private static Set<Action> onObjects(Predicate<Action> filter) {
        return ALL.stream().filter(Action::isOnObject).filter(filter).collect(Collectors.toUnmodifiableSet());
    }
}
