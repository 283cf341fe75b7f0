package io.github.snowflakeid.release;

import java.util.Arrays;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells which names are worth listing. */
interface Manual {

    /** Stands in for a manual where all that the library has is listed. */
    Manual EVERYTHING = pattern -> true;

    boolean matches(String pattern);

    /** Only what the pages print as code counts, since many names are also words of their prose. */
    static Manual of(String pages) {
        String code = Pattern.compile("(?s)```.*?```|`[^`]+`")
                .matcher(pages)
                .results()
                .map(MatchResult::group)
                .collect(Collectors.joining("\n"));
        return pattern -> Pattern.compile(pattern).matcher(code).find();
    }

    default boolean names(String... all) {
        return Arrays.stream(all).allMatch(name -> matches("(?<![\\w-])" + Pattern.quote(name) + "(?![\\w-])"));
    }
}
