use std::fmt;

use super::{Power, Provinces, borders};

/// What may stand in a province.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Terrain {
    /// Armies only.
    Land,
    /// Armies and fleets.
    Coast,
    /// Fleets only.
    Sea,
}

macro_rules! provinces {
    ($($id:ident $code:literal $name:literal $terrain:ident;)*) => {
        /// A space on the standard map. Provinces are numbered in the alphabetical order of
        /// their codes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u8)]
        pub enum Province {
            $(#[doc = $name] $id,)*
        }

        impl Province {
            /// Every province, by number.
            pub const ALL: [Province; Province::COUNT] = [$(Province::$id),*];
        }

        pub(super) static CODES: [&str; Province::COUNT] = [$($code),*];
        static NAMES: [&str; Province::COUNT] = [$($name),*];
        const TERRAINS: [Terrain; Province::COUNT] = [$(Terrain::$terrain),*];
    };
}

provinces! {
    Adr "ADR" "Adriatic Sea" Sea;
    Aeg "AEG" "Aegean Sea" Sea;
    Alb "ALB" "Albania" Coast;
    Ank "ANK" "Ankara" Coast;
    Apu "APU" "Apulia" Coast;
    Arm "ARM" "Armenia" Coast;
    Bal "BAL" "Baltic Sea" Sea;
    Bar "BAR" "Barents Sea" Sea;
    Bel "BEL" "Belgium" Coast;
    Ber "BER" "Berlin" Coast;
    Bla "BLA" "Black Sea" Sea;
    Boh "BOH" "Bohemia" Land;
    Bot "BOT" "Gulf of Bothnia" Sea;
    Bre "BRE" "Brest" Coast;
    Bud "BUD" "Budapest" Land;
    Bul "BUL" "Bulgaria" Coast;
    Bur "BUR" "Burgundy" Land;
    Cly "CLY" "Clyde" Coast;
    Con "CON" "Constantinople" Coast;
    Den "DEN" "Denmark" Coast;
    Eas "EAS" "Eastern Mediterranean" Sea;
    Edi "EDI" "Edinburgh" Coast;
    Eng "ENG" "English Channel" Sea;
    Fin "FIN" "Finland" Coast;
    Gal "GAL" "Galicia" Land;
    Gas "GAS" "Gascony" Coast;
    Gre "GRE" "Greece" Coast;
    Hel "HEL" "Helgoland Bight" Sea;
    Hol "HOL" "Holland" Coast;
    Ion "ION" "Ionian Sea" Sea;
    Iri "IRI" "Irish Sea" Sea;
    Kie "KIE" "Kiel" Coast;
    Lon "LON" "London" Coast;
    Lvn "LVN" "Livonia" Coast;
    Lvp "LVP" "Liverpool" Coast;
    Lyo "LYO" "Gulf of Lyon" Sea;
    Mao "MAO" "Mid-Atlantic Ocean" Sea;
    Mar "MAR" "Marseilles" Coast;
    Mos "MOS" "Moscow" Land;
    Mun "MUN" "Munich" Land;
    Naf "NAF" "North Africa" Coast;
    Nao "NAO" "North Atlantic Ocean" Sea;
    Nap "NAP" "Naples" Coast;
    Nth "NTH" "North Sea" Sea;
    Nwg "NWG" "Norwegian Sea" Sea;
    Nwy "NWY" "Norway" Coast;
    Par "PAR" "Paris" Land;
    Pic "PIC" "Picardy" Coast;
    Pie "PIE" "Piedmont" Coast;
    Por "POR" "Portugal" Coast;
    Pru "PRU" "Prussia" Coast;
    Rom "ROM" "Rome" Coast;
    Ruh "RUH" "Ruhr" Land;
    Rum "RUM" "Rumania" Coast;
    Ser "SER" "Serbia" Land;
    Sev "SEV" "Sevastopol" Coast;
    Sil "SIL" "Silesia" Land;
    Ska "SKA" "Skagerrak" Sea;
    Smy "SMY" "Smyrna" Coast;
    Spa "SPA" "Spain" Coast;
    Stp "STP" "St Petersburg" Coast;
    Swe "SWE" "Sweden" Coast;
    Syr "SYR" "Syria" Coast;
    Tri "TRI" "Trieste" Coast;
    Tun "TUN" "Tunis" Coast;
    Tus "TUS" "Tuscany" Coast;
    Tyr "TYR" "Tyrolia" Land;
    Tys "TYS" "Tyrrhenian Sea" Sea;
    Ukr "UKR" "Ukraine" Land;
    Ven "VEN" "Venice" Coast;
    Vie "VIE" "Vienna" Land;
    Wal "WAL" "Wales" Coast;
    War "WAR" "Warsaw" Land;
    Wes "WES" "Western Mediterranean" Sea;
    Yor "YOR" "Yorkshire" Coast;
}

impl Province {
    /// How many there are.
    pub const COUNT: usize = 75;

    /// The province with this number.
    #[inline]
    pub fn from_index(index: usize) -> Option<Province> {
        Province::ALL.get(index).copied()
    }

    /// Its three capitals, such as `PAR`.
    #[inline]
    pub fn code(self) -> &'static str {
        CODES[self as usize]
    }

    /// Its English name, such as `Paris`.
    pub fn name(self) -> &'static str {
        NAMES[self as usize]
    }

    /// Land, coast or sea.
    #[inline]
    pub const fn terrain(self) -> Terrain {
        TERRAINS[self as usize]
    }

    /// Whether it is a supply centre.
    #[inline]
    #[doc(alias = "is_center")]
    pub const fn is_centre(self) -> bool {
        Provinces::CENTRES.contains(self)
    }

    /// The power that starts with this centre and may build in it.
    pub fn home_of(self) -> Option<Power> {
        Power::ALL.into_iter().find(|power| power.homes().contains(self))
    }

    /// The provinces that border it, for either kind of unit.
    #[inline]
    pub fn neighbours(self) -> Provinces {
        borders::NEIGHBOURS[self as usize]
    }
}

impl fmt::Display for Province {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.code())
    }
}
