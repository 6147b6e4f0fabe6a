// Empty tables of virtual functions for the facets of money, dates and wide numbers. Any stream
// constructs them all, which links their code: two fifths of such a bot's, and slow to compile.
// These replace the library's weak ones, in a bot that cannot call them.

#define EMPTY(facet, type, iterator) \
    void *_ZTVNSt3__2##facet##I##type##NS_19##iterator##I##type##NS_11char_traitsI##type##EEEEEE[20] = {0};
#define READER(facet, type) EMPTY(facet, type, istreambuf_iterator)
#define WRITER(facet, type) EMPTY(facet, type, ostreambuf_iterator)

READER(9money_get, c)
READER(9money_get, w)
WRITER(9money_put, c)
WRITER(9money_put, w)
READER(8time_get, c)
READER(8time_get, w)
WRITER(8time_put, c)
WRITER(8time_put, w)
READER(7num_get, w)
WRITER(7num_put, w)
