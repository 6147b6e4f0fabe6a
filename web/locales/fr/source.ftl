source-files = Fichiers
source-download = Télécharger le source
source-code = Code
source-data = Fichiers de données
source-column-file = Fichier
source-column-size = Taille
source-no-bot = Ce qui accompagnait ce module ne se lit pas comme un bot. Téléchargez-le pour le voir.
size-bytes =
    { $count ->
        [one] { $n } octet
       *[other] { $n } octets
    }
size-kib = { $n } Kio
size-mib = { $n } Mio
findings-warnings =
    { $count ->
        [one] Un avertissement
       *[other] { $n } avertissements
    }
findings-left-out = Des fichiers ont été laissés de côté
findings-named = votre source le nomme
upload-left-out = Laissés de côté :
upload-too-large = Un envoi peut peser { $size }, et ces fichiers pèsent plus. Les plus gros sont :
cause-no-room = vos versions et brouillons dans ce concours occupent { $stored } Mio des { $most } Mio qu’un compte peut stocker, et il n’y a plus de place pour ceci. Tenez-vous-en aux fichiers de données déjà envoyés, ou demandez à l’équipe d’organisation de le rendre pour vous
cause-data-unknown = le serveur n’a pas votre fichier `{ $path }` : renvoyez-le, ou retirez-le
cause-unzip-one = doit être un seul zip
cause-upload-many = ne peut dépasser { $most } fichiers
