#include "text/heading.h"

#include <ctype.h>
#include <string.h>

bool heading_mentions(const char *heading, const char *const *words)
{
    for (; *words; words++)
        if (strcasestr(heading, *words))
            return true;
    return false;
}

bool is_word_boundary(const char *at)
{
    const unsigned char before = (unsigned char)at[-1], after = (unsigned char)at[0];
    return !isalpha(before) || !isalpha(after) || (islower(before) && isupper(after));
}

bool heading_has_word(const char *heading, const char *const *words)
{
    for (; *words; words++)
        for (const char *at = strcasestr(heading, *words); at; at = strcasestr(at + 1, *words))
            if ((at == heading || is_word_boundary(at)) && is_word_boundary(at + strlen(*words)))
                return true;
    return false;
}

Phrase plain_form(const char *heading)
{
    static const char *const forms[][2] = {
        {"[", "("},   {"]", ")"},   {"【", "("},  {"】", ")"},     {"〔", "("},
        {"〕", ")"},  {"\n", " "},  {"\t", " "},  {"\u00a0", " "}, {"\u3000", " "},
        {"㎽", "mW"}, {"㎾", "kW"}, {"㎿", "MW"}, {"㎳", "ms"}};
    Phrase plain = {""};
    char *to = plain.text;
    for (const char *at = heading; *at && to < plain.text + sizeof plain.text - 3;) {
        /* U+FF01 to U+FF5E stand for "!" to "~". */
        const unsigned char *bytes = (const unsigned char *)at;
        const bool is_wide = bytes[0] == 0xef && (bytes[1] == 0xbc || bytes[1] == 0xbd) && bytes[2];
        const char narrow[] = {
            (char)(is_wide ? ' ' + ((bytes[1] & 1) << 6 | (bytes[2] & 0x3f)) : *at), '\0'};
        const char *from = is_wide ? narrow : at;
        size_t i = 0;
        while (i < COUNT_OF(forms) && strncmp(from, forms[i][0], strlen(forms[i][0])) != 0)
            i++;
        to = stpcpy(to, i < COUNT_OF(forms) ? forms[i][1] : narrow);
        if (is_wide)
            at += 3;
        else
            at += i < COUNT_OF(forms) ? strlen(forms[i][0]) : 1;
    }
    return plain;
}

Phrase heading_without_unit(const char *heading)
{
    Phrase name = plain_form(heading);
    size_t length = strcspn(name.text, "(");
    while (length > 0 && name.text[length - 1] == ' ')
        length--;
    name.text[length] = '\0';
    return name;
}
