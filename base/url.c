#include "base/url.h"

#include "base/memory.h"

#include <curl/curl.h>
#include <limits.h>

static text_t get_part(arena_t *arena, CURLU *handle, CURLUPart part) {
    char *string = NULL;
    bool present = curl_url_get(handle, part, &string, CURLU_DEFAULT_PORT) == CURLUE_OK;
    text_t text = text_from(present ? string : NULL);
    text = part == CURLUPART_HOST ? arena_lower(arena, text) : arena_copy(arena, text);
    curl_free(string);
    return text;
}

bool url_parse(arena_t *arena, text_t text, url_t *url) {
    const unsigned flags =
        CURLU_NON_SUPPORT_SCHEME | CURLU_GUESS_SCHEME | CURLU_ALLOW_SPACE | CURLU_PATH_AS_IS;
    *url = (url_t){0};
    CURLU *handle = curl_url();
    if (!handle) {
        memory_exhausted();
    }
    bool parsed =
        text.size && text_find_byte(text, '\0') == TEXT_NOT_FOUND &&
        curl_url_set(handle, CURLUPART_URL, arena_copy(arena, text).data, flags) == CURLUE_OK;
    if (parsed) {
        *url = (url_t){
            .host = get_part(arena, handle, CURLUPART_HOST),
            .port = get_part(arena, handle, CURLUPART_PORT),
            .path = get_part(arena, handle, CURLUPART_PATH),
            .query = get_part(arena, handle, CURLUPART_QUERY),
        };
        if (text_take(&url->host, TEXT("["))) {
            url->host = text_cut(&url->host, ']');
        }
    }
    curl_url_cleanup(handle);
    return parsed;
}

text_t url_decode(arena_t *arena, text_t text) {
    if (text_find_byte(text, '%') == TEXT_NOT_FOUND || text.size > INT_MAX) {
        return arena_copy(arena, text);
    }
    int size = 0;
    char *bytes = curl_easy_unescape(NULL, text.data, (int)text.size, &size);
    if (!bytes) {
        memory_exhausted();
    }
    text_t decoded = arena_copy(arena, (text_t){bytes, (size_t)size});
    curl_free(bytes);
    return decoded;
}

text_t url_query_value(arena_t *arena, text_t query, text_t name) {
    while (query.size) {
        text_t parameter = text_cut(&query, '&');
        if (text_equal(text_cut(&parameter, '='), name)) {
            return url_decode(arena, parameter);
        }
    }
    return (text_t){0};
}
