first-password-title = Choose your password
first-password-about = Someone else has seen the password that you were given. Choose one of your own to go on.
waiting-title =
    { $count ->
        [one] { $n } sign-on waits for you
       *[other] { $n } sign-ons wait for you
    }
waiting-about = These people came through a provider or a learning platform, and resemble an account that exists. They cannot sign in until you say who they are. They may have chosen their name or address themselves, so check before you link.
waiting-link = This is { $login }
waiting-link-confirm = Give this person the account { $login }, with its work and its marks?
waiting-separate = Someone else: make a new account
waiting-dismiss = Dismiss
trust-title = Trusted domains
field-trusted_domains = Domains
hint-trusted_domains = For example, example.edu. Whoever signs on with an address or a user name in such a domain gets the matching account at once. Name a domain only if people cannot choose their own address in it.
merge-title = Merge into another account
merge-about = If one person has two accounts, the other can take over the sign-ons, teams, bots, drafts and marks of { $login }, which is then deleted.
merge-confirm = Merge { $login } into that account? This cannot be undone.
field-into = The account that stays
field-team_groups = Which groups are teams?
hint-team_groups = Some students are in several groups. Tick the kinds that are teams, and the others are left out.
ruling-sign_on = Sign-on linked
ruling-merge = Accounts merged
